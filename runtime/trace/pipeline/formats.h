#pragma once

#include <memory>
#include <string>

#include "runtime/trace/model/source.h"

namespace dtq {

// Opens a file, a folder or "-" as whatever its content says it is. Throws Error.
std::unique_ptr<Source> open_trace(const std::string& path, const SourceContext& context);

}  // namespace dtq
