#include "runtime/sources/csv/csv_format.h"

namespace dtq {

// Not read yet: it recognises nothing.
Format csv_format() {
  return {"CSV", [](std::string_view, bool) { return false; }, nullptr};
}

}  // namespace dtq
