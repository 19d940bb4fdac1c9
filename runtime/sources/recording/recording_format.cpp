#include "runtime/sources/recording/recording_format.h"

namespace dtq {

// Not read yet: it recognises nothing.
Format recording_format() {
  return {"dtq recording", [](std::string_view, bool) { return false; }, nullptr};
}

}  // namespace dtq
