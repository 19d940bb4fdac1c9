#include "runtime/abi/symbol.h"

#include <fmt/core.h>

namespace dtq {

std::string Symbol::text() const {
  const std::string prefix = module.empty() ? "" : module + '`';
  if (function.empty()) {
    return fmt::format("{}{:#x}", prefix, offset);
  }
  return offset == 0 ? prefix + function : fmt::format("{}{}+{:#x}", prefix, function, offset);
}

}  // namespace dtq
