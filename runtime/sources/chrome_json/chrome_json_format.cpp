#include "runtime/sources/chrome_json/chrome_json_format.h"

namespace dtq {

// Not read yet: it recognises nothing.
Format chrome_json_format() {
  return {"Chrome trace JSON", [](std::string_view, bool) { return false; }, nullptr};
}

}  // namespace dtq
