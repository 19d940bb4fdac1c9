#pragma once

#include <memory>
#include <string_view>

#include "runtime/base/input/input.h"
#include "runtime/trace/model/source.h"

namespace dtq {

bool is_recording(std::string_view head);
std::unique_ptr<Source> open_recording(Input input, const SourceContext& context);

}  // namespace dtq
