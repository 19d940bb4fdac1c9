// What the pointers among a system call's arguments lead to, for format_call().
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/base/word.h"

namespace dtq {

// How much is shown: of data unless the script asks for more, and of each kind of list.
inline constexpr Word usual_shown_bytes = 32;
inline constexpr Word most_shown_strings = 16;
inline constexpr Word most_shown_items = 32;
inline constexpr Word most_shown_vectors = 4;
inline constexpr Word most_shown_messages = 2;

// An strace log has the text of a structure and not its bytes. That text lies this far beyond the
// address which stands in for the structure's.
inline constexpr Word logged_text_offset = 0xf0'0000;

struct Pointee {
  enum class Shape : std::uint8_t {
    string,
    // An array of them that ends with NULL.
    strings,
    bytes,
    // An int if it has that size, and otherwise bytes.
    option,
    socket_address,
    descriptor_set,
    // Structures, as `layout` has them. The next two lead on to data.
    items,
    vectors,
    messages,
    // See logged_text_offset.
    logged_text,
  };

  // How many items or bytes there are.
  enum class Count : std::uint8_t {
    one,
    // One, unless the call's result is 0.
    one_if_result,
    // These make an array of items.
    next_argument,
    first_argument,
    result,
    // The next argument points to their number.
    behind_next_argument,
  };

  std::string_view name;
  Shape shape;
  Count count = Count::one;
  // Of one item, or the most that there can be of an option, an address or a set.
  std::uint16_t size = 1;
  // An item's text. `<TYPE OFFSET>` or `<TYPE OFFSET SIZE>` stands for a member. The type is
  // another pointee, one from argument_types.cpp, or one that stdlib/call_memory.cpp has a function
  // for.
  std::string_view layout = {};
  // Another pointee: what the call has made of this one, which is shown after its result.
  std::string_view outcome = {};

  bool is_array() const { return count > Count::one_if_result; }
};

struct PointeeUse {
  static constexpr Word no_result = Word{1} << 62;

  Word address;
  // As Pointee::Count has it.
  Word count;
  Word shown_bytes;
  // The call's, or at its entry `no_result`.
  Word result;
};

// Null if there is none of that name.
const Pointee* find_pointee(std::string_view name);

}  // namespace dtq
