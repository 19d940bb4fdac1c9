#include "runtime/trace/formats/csv/regular_cells.h"

#include <algorithm>
#include <bit>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/trace/formats/csv/regular_cells.cpp"
#include <hwy/foreach_target.h>

#include "runtime/base/input/byte_bits.h"

HWY_BEFORE_NAMESPACE();
namespace dtq::HWY_NAMESPACE {

// Writes the place of each bit, counted from `first`, and up to 16 numbers that mean nothing. Those
// cost less than a branch on how many bits there are, which cannot be foreseen.
HWY_INLINE void write_places(std::uint64_t bits, std::uint32_t first, std::uint32_t* next) {
  constexpr hwy::HWY_NAMESPACE::CappedTag<std::uint32_t, 16> tag;
  if constexpr (MaxLanes(tag) == 16) {
    HWY_UNROLL(4)
    for (std::uint32_t at = 0; at < ByteBits::size; at += 16) {
      const std::uint64_t some = (bits >> at) & 0xffff;
      const auto mask = LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&some));
      StoreU(Compress(Add(Iota(tag, at), Set(tag, first)), mask), tag, next);
      next += std::popcount(some);
    }
  } else {
    do {
      HWY_UNROLL(8)
      for (int i = 0; i < 8; ++i, bits &= bits - 1) {
        *next++ = first + std::countr_zero(bits);
      }
    } while (bits != 0);
  }
}

// Of 64 bytes.
struct Marks {
  std::uint64_t quotes = 0;
  std::uint64_t line_ends = 0;
  // Those line ends, and the delimiters.
  std::uint64_t separators = 0;
};

HWY_INLINE Marks marks_at(std::string_view text, std::size_t at, char delimiter) {
  const ByteBits bytes(text.data() + std::min(at, text.size()), text.data() + text.size());
  const std::uint64_t line_ends = bytes.equal('\n') | bytes.equal('\r');
  return {bytes.equal('"'), line_ends, bytes.equal(delimiter) | line_ends};
}

HWY_INLINE void add_ends(const Marks& marks, std::size_t at, csv::CellEnds& ends) {
  write_places(marks.separators, static_cast<std::uint32_t>(at), ends.cells + ends.cell_count);
  // Two places too many cost less than a mispredicted branch.
  std::uint64_t rest = marks.line_ends;
  std::uint32_t* next = ends.rows + ends.row_count;
  do {
    for (int i = 0; i < 2; ++i, rest &= rest - 1) {
      *next++ = ends.cell_count + std::popcount(marks.separators & ~rest & (rest - 1));
    }
  } while (rest != 0);
  ends.cell_count += std::popcount(marks.separators);
  ends.row_count += std::popcount(marks.line_ends);
}

// Each turn finds the marks of the next 64 bytes, judges those of these, and lists those of the
// last. The three then need not wait for each other.
void find_regular_cells(std::string_view text, std::size_t from, char delimiter, std::size_t room,
                        csv::CellEnds& ends) {
  csv::CellEnds all = ends;
  Marks next = marks_at(text, from, delimiter);
  // These are of the last 64 bytes, as if a cell had ended with them.
  Marks judged;
  std::uint64_t quoted = 0;
  std::uint64_t may_open = ~std::uint64_t{0};
  std::uint64_t closing = 0;
  std::uint64_t odd = 0;
  std::size_t at = from;
  for (; at < text.size() && all.cell_count + (2 * ByteBits::size) < room && odd == 0;
       at += ByteBits::size) {
    const Marks marks = std::exchange(next, marks_at(text, at + ByteBits::size, delimiter));
    add_ends(judged, at - ByteBits::size, all);
    quoted = ByteBits::quoted(marks.quotes, quoted);
    const std::uint64_t found = marks.separators & ~quoted;
    const std::uint64_t opening = marks.quotes & quoted;
    const std::uint64_t closes = marks.quotes & ~quoted;
    // A doubled quote counts as one that closes and one that opens.
    odd = (opening & ~ByteBits::after(found | closes, std::exchange(may_open, found | closes))) |
          (ByteBits::after(closes, std::exchange(closing, closes)) & ~(found | opening)) |
          (marks.line_ends & quoted);
    judged.separators = found & (odd ^ (odd - 1));
    judged.line_ends = judged.separators & marks.line_ends;
  }
  add_ends(judged, at - ByteBits::size, all);
  ends = all;
}

}  // namespace dtq::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dtq {

namespace {
const auto best_version = DTQ_BEST_VERSION(find_regular_cells);
}

void csv::find_regular_cells(std::string_view text, std::size_t from, char delimiter,
                             std::size_t room, CellEnds& ends) {
  best_version(text, from, delimiter, room, ends);
}

}  // namespace dtq
#endif
