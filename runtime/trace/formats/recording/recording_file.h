#pragma once

#include <optional>
#include <string>

#include "runtime/base/output/whole_file.h"

namespace dtq::recording {

// Opens the place where a recording goes; "-" is standard output. A recording holds paths and
// arguments, so only its owner may read the file. In place of one that exists, it opens `draft`.
// Throws Error.
OutputFile create_recording_file(const std::string& path, bool may_overwrite,
                                 std::optional<Draft>& draft);

}  // namespace dtq::recording
