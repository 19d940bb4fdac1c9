#include "runtime/sources/ctf/ctf_format.h"

namespace dtq {

// Not read yet: it recognises nothing.
Format ctf_format() {
  return {"CTF", [](std::string_view, bool) { return false; }, nullptr};
}

}  // namespace dtq
