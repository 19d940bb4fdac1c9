#include "runtime/sources/read_options.h"

namespace dtq {

std::span<const ReadFlag> read_flags() {
  return {};
}

}  // namespace dtq
