#include "stdlib/builtins.h"

namespace dtq {

std::vector<Builtin> call_builtins() {
  return {};
}

}  // namespace dtq
