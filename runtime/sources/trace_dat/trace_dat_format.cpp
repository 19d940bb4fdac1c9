#include "runtime/sources/trace_dat/trace_dat_format.h"

namespace dtq {

// Not read yet: it recognises nothing.
Format trace_dat_format() {
  return {"trace.dat", [](std::string_view, bool) { return false; }, nullptr};
}

}  // namespace dtq
