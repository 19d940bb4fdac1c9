#pragma once

#include <string>

#include "runtime/output/output_file.h"

namespace dtq::recording {

// Opens the place where a recording goes; "-" is standard output. A recording holds paths and
// arguments, so only its owner may read the file. Throws Error.
OutputFile create_recording_file(const std::string& path, bool may_overwrite);

}  // namespace dtq::recording
