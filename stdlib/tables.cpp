#include "stdlib/builtins.h"

namespace dtq {

std::vector<Builtin> table_builtins() {
  return {};
}

}  // namespace dtq
