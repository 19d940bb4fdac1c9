#include "runtime/trace/formats/strace/frames.h"

#include <cstddef>
#include <cstdint>
#include <optional>

#include "runtime/abi/stack_text.h"
#include "runtime/abi/symbol.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/strace/scanning.h"
#include "runtime/trace/symbols/names.h"

namespace dtq::strace {
namespace {

// Of the parenthesis that ends the text. A path may have others, and so may a C++ name.
std::size_t find_opening(std::string_view text) {
  int depth = 0;
  for (std::size_t i = text.size(); i-- > 0;) {
    depth += text[i] == ')' ? 1 : (text[i] == '(' ? -1 : 0);
    if (depth == 0) {
      return text[i] == '(' ? i : npos;
    }
  }
  return npos;
}

// The number in brackets is the offset in the file. Newer versions may add a place in the source.
std::optional<Symbol> parse_frame(std::string_view text) {
  const std::size_t end = text.rfind(") [0x");
  const std::size_t opening = end == npos ? npos : find_opening(text.substr(0, end + 1));
  if (opening == npos) {
    return std::nullopt;
  }
  std::string_view path = text.substr(0, opening);
  take_suffix(path, " (deleted)");
  const std::string_view inside = text.substr(opening + 1, end - opening - 1);
  const std::size_t plus = inside.rfind("+0x");
  const bool has_function = plus != npos && plus > 0;
  std::string_view number = has_function ? inside.substr(plus + 1) : text.substr(end + 3);
  const std::optional<Word> offset = take_number(number);
  if (!offset) {
    return std::nullopt;
  }
  return Symbol{visible(path.substr(path.rfind('/') + 1)),
                has_function ? visible(symbols::demangle(inside.substr(0, plus))) : "",
                static_cast<std::uint64_t>(*offset)};
}

}  // namespace

// strace also says on such a line why it could go no further.
std::string frame_text(std::string_view line) {
  take(line, " > ");
  const std::optional<Symbol> symbol = parse_frame(line);
  return symbol ? symbol->text() + '\n' : std::string(unknown_frame);
}

}  // namespace dtq::strace
