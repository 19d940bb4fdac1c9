#include "runtime/sources/ftrace/ftrace_format.h"

namespace dtq {

// Not read yet: it recognises nothing.
Format ftrace_format() {
  return {"ftrace", [](std::string_view, bool) { return false; }, nullptr};
}

}  // namespace dtq
