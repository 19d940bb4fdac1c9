#include "runtime/base/input/whole_lines.h"

#include <algorithm>
#include <bit>

#include "runtime/base/input/byte_vector.h"

namespace dtq {
namespace {

constexpr std::size_t stride = 64;

// One bit for each LF among the first `stride` bytes.
std::uint64_t line_ends_in(std::string_view text) {
  std::uint64_t ends = 0;
  for (std::size_t at = 0; at < stride; at += sizeof(ByteVector)) {
    ends |= std::uint64_t{match_bits(load_vector(text.data() + at) == '\n')} << at;
  }
  return text.size() < stride ? ends & ((std::uint64_t{1} << text.size()) - 1) : ends;
}

}  // namespace

void WholeLines::find_in(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); at += stride) {
    if (starts_.size() <= count + stride) {
      starts_.resize(2 * (count + stride));
    }
    std::uint64_t ends = line_ends_in({text.begin() + at, text.end()});
    // No processor can guess how many there are. So two are written in any case, and the count
    // says whether they stay.
    do {
      for (int written = 0; written < 2; ++written) {
        starts_[count] = static_cast<std::uint32_t>(at + std::countr_zero(ends) + 1);
        count += ends != 0 ? 1 : 0;
        ends &= ends - 1;
      }
    } while (ends != 0);
  }
  text_ = text.data();
  size_ = std::max<std::size_t>(count, 1) - 1;
}

}  // namespace dtq
