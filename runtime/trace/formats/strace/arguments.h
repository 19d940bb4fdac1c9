// A call's arguments, put back in the order in which the kernel took them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/base/word.h"
#include "runtime/trace/formats/strace/call_table.h"

namespace dtq::strace {

struct Argument {
  enum class Kind : std::uint8_t {
    // The log does not show it.
    missing,
    // `value` is set.
    number,
    // `text` is an expression, which may or may not be understood.
    scalar,
    // A pointer whose value is not shown. `text` is what it points to, if that is shown.
    pointer,
  };

  Kind kind = Kind::missing;
  std::string_view text = {};
  Word value = 0;

  std::optional<Word> number(std::string_view machine = "") const;
};

using Arguments = std::array<Argument, 6>;

// `text` is what stands between a call's parentheses, or the start of it unless `is_complete`. A
// line end in it marks where other output broke into the record. Only the first `count` arguments
// are sure to be looked for.
Arguments split_arguments(Role role, std::string_view text, bool is_complete,
                          std::size_t count = std::tuple_size_v<Arguments>);

// Whether the line of a write() ends with the first line of the data that it wrote. If so the
// record goes on, however much that data looks like a result.
bool ends_with_own_data(std::string_view arguments, std::string_view line);

}  // namespace dtq::strace
