#pragma once

#include <memory>

#include "runtime/trace/model/reader.h"
#include "runtime/trace/model/source.h"

namespace dtq {

// The rows of a trace that a reader decodes.
std::unique_ptr<Source> make_source(std::unique_ptr<Reader> reader, const SourceContext& context);

}  // namespace dtq
