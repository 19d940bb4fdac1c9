#include "runtime/trace/formats/csv/regular_cells.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/trace/formats/csv/regular_cells.cpp"
#include <hwy/foreach_target.h>

#include "runtime/base/input/byte_bits.h"

HWY_BEFORE_NAMESPACE();
namespace dtq::HWY_NAMESPACE {

csv::RegularCells find_regular_cells(std::string_view text, std::size_t from, char delimiter,
                                     std::uint32_t* ends, std::size_t room) {
  std::uint32_t count = 0;
  std::uint64_t inner_line_ends = 0;
  // These are of the last 64 bytes, as if a cell had ended with them.
  std::uint64_t quoted = 0;
  std::uint64_t closing = 0;
  std::uint64_t separators = ~std::uint64_t{0};
  for (std::size_t at = from; at < text.size() && count + ByteBits::size <= room;
       at += ByteBits::size) {
    const ByteBits bytes(text.data() + at, text.data() + text.size());
    const std::uint64_t quotes = bytes.equal('"');
    const std::uint64_t line_ends = bytes.equal('\n') | bytes.equal('\r');
    quoted = ByteBits::quoted(quotes, quoted);
    const std::uint64_t opening = quotes & quoted;
    const std::uint64_t row_ends = line_ends & ~quoted;
    const std::uint64_t after_closing = ByteBits::after(quotes & ~quoted, closing);
    const std::uint64_t found = (bytes.equal(delimiter) & ~quoted) | row_ends;
    // A doubled quote counts as one that closes and one that opens.
    const std::uint64_t odd = (opening & ~(ByteBits::after(found, separators) | after_closing)) |
                              (after_closing & ~(found | opening));
    closing = quotes & ~quoted;
    separators = found;

    const std::uint64_t stops = row_ends | odd;
    const std::uint64_t reached = stops ^ (stops - 1);
    inner_line_ends |= line_ends & quoted & reached;
    // Writing a few places too many costs less than a mispredicted branch.
    std::uint64_t rest = found & reached;
    std::uint32_t* next = ends + count;
    count += std::popcount(rest);
    do {
      HWY_UNROLL(8)
      for (int i = 0; i < 8; ++i, rest &= rest - 1) {
        *next++ = static_cast<std::uint32_t>(at + std::countr_zero(rest));
      }
    } while (rest != 0);
    if (stops != 0) {
      return {count, (row_ends & reached) != 0, inner_line_ends != 0};
    }
  }
  return {count, false, inner_line_ends != 0};
}

}  // namespace dtq::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dtq {

namespace {
const auto best_version = DTQ_BEST_VERSION(find_regular_cells);
}

csv::RegularCells csv::find_regular_cells(std::string_view text, std::size_t from, char delimiter,
                                          std::uint32_t* ends, std::size_t room) {
  return best_version(text, from, delimiter, ends, room);
}

}  // namespace dtq
#endif
