#include "runtime/trace/formats/records/json_extent.h"

#include <bit>

#include "runtime/base/unicode.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/trace/formats/records/json_extent.cpp"
#include <hwy/foreach_target.h>

#include "runtime/base/input/byte_bits.h"

HWY_BEFORE_NAMESPACE();
namespace dtq::HWY_NAMESPACE {

// The bytes that a backslash hides. `is_first` tells of the first, and then of the one after the
// last.
HWY_INLINE std::uint64_t escaped_by(std::uint64_t backslashes, std::uint64_t& is_first) {
  std::uint64_t escaped = is_first;
  is_first = 0;
  for (backslashes &= ~escaped; backslashes != 0; backslashes &= ~escaped) {
    const std::uint64_t lowest = backslashes & (0 - backslashes);
    escaped |= lowest << 1;
    is_first = lowest >> 63;
    backslashes ^= lowest;
  }
  return escaped;
}

const char* find_json_end(const char* start, const char* end) {
  const bool is_string = *start == '"';
  // After a leading 1, a bit for each open bracket that tells its kind.
  std::uint32_t open = 1;
  std::uint64_t quoted = 0;
  std::uint64_t is_first_escaped = 0;
  bool is_ascii = true;
  for (const char* at = start; at < end; at += ByteBits::size) {
    const ByteBits bytes(at, end);
    const std::uint64_t backslashes = bytes.equal('\\');
    const std::uint64_t quotes = bytes.equal('"') & ~escaped_by(backslashes, is_first_escaped);
    quoted = ByteBits::quoted(quotes, quoted);
    const std::uint64_t foreign = bytes.less(0);
    const std::uint64_t controls = bytes.less(' ') & ~foreign;
    const std::uint64_t spaces = bytes.equal('\n') | bytes.equal('\t') | bytes.equal('\r');
    const std::uint64_t wrong =
        (controls & quoted) | ((backslashes | foreign | (controls & ~spaces)) & ~quoted);
    const std::uint64_t square = bytes.equal('[') | bytes.equal(']');
    const std::uint64_t closing = bytes.equal(']') | bytes.equal('}');
    const std::uint64_t brackets = square | closing | bytes.equal('{');

    std::uint64_t marks = (is_string ? quotes : brackets) & ~quoted;
    for (; marks != 0 && !is_string; marks &= marks - 1) {
      const int place = std::countr_zero(marks);
      const std::uint32_t kind = square >> place & 1;
      const bool closes = (closing >> place & 1) != 0;
      if (closes ? open % 2 != kind : open >> 31 != 0) {
        return nullptr;
      }
      open = closes ? open / 2 : (2 * open) + kind;
      if (open == 1) {
        break;
      }
    }
    const std::uint64_t reached = marks ^ (marks - 1);
    if ((wrong & reached) != 0) {
      return nullptr;
    }
    is_ascii &= (foreign & reached) == 0;
    if (marks != 0) {
      const char* const after = at + std::countr_zero(marks) + 1;
      return is_ascii || is_utf8({start, after}) ? after : nullptr;
    }
  }
  return nullptr;
}

}  // namespace dtq::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dtq {

namespace {
const auto best_version = DTQ_BEST_VERSION(find_json_end);
}

const char* records::find_json_end(const char* start, const char* end) {
  return best_version(start, end);
}

}  // namespace dtq
#endif
