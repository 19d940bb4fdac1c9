#include "runtime/abi/symbol.h"

#include <fmt/core.h>

namespace dtq {

std::string Symbol::text() const {
  std::string frame;
  frame.reserve(module.size() + 1 + function.size());
  frame.append(module).append(module.empty() ? "" : "`").append(function);
  if (function.empty() || offset != 0) {
    frame += fmt::format("{}{:#x}", function.empty() ? "" : "+", offset);
  }
  return frame;
}

}  // namespace dtq
