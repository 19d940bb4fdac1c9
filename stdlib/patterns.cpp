#include "stdlib/builtins.h"

namespace dtq {

std::vector<Builtin> pattern_builtins() {
  return {};
}

}  // namespace dtq
