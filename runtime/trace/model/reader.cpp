#include "runtime/trace/model/reader.h"

#include <cstddef>

namespace dtq {

std::string_view EventDecoder::find_records(std::string_view block) const {
  const std::size_t first = block.find('\n') + 1;
  return first == 0 ? std::string_view() : block.substr(first, block.rfind('\n') + 1 - first);
}

}  // namespace dtq
