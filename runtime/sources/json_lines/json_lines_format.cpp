#include "runtime/sources/json_lines/json_lines_format.h"

namespace dtq {

// Not read yet: it recognises nothing.
Format json_lines_format() {
  return {"JSON Lines", [](std::string_view, bool) { return false; }, nullptr};
}

}  // namespace dtq
