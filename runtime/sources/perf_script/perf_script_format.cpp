#include "runtime/sources/perf_script/perf_script_format.h"

namespace dtq {

// Not read yet: it recognises nothing.
Format perf_script_format() {
  return {"perf script", [](std::string_view, bool) { return false; }, nullptr};
}

}  // namespace dtq
