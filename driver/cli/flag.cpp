#include "driver/cli/flag.h"

#include <algorithm>
#include <charconv>
#include <limits>

namespace dtq {

std::string Flag::name() const {
  const std::size_t dashes = spelling.find("--");
  return dashes == std::string::npos ? "" : spelling.substr(dashes + 2);
}

std::size_t parse_choice(std::string_view flag, const std::vector<std::string>& words,
                         const std::string& value) {
  const auto found = std::ranges::find(words, value);
  if (found == words.end()) {
    throw Error(fmt::format("{} takes `{}` or `{}`, not `{}`", flag,
                            fmt::join(words.begin(), words.end() - 1, "`, `"), words.back(),
                            value));
  }
  return found - words.begin();
}

std::int32_t parse_number(std::string_view text, std::int32_t most, std::string_view complaint) {
  std::int32_t number = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (status != std::errc() || end != text.data() + text.size() || number < 0 || number > most) {
    throw Error(fmt::format("{}, not `{}`", complaint, text));
  }
  return number;
}

std::int32_t parse_pid(std::string_view flag, std::string_view text) {
  return parse_number(text, std::numeric_limits<std::int32_t>::max(),
                      fmt::format("{} takes a process id", flag));
}

}  // namespace dtq
