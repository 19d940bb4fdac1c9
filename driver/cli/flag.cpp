#include "driver/cli/flag.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <span>
#include <utility>

namespace dtq {

std::string Flag::name() const {
  const std::size_t dashes = spelling.find("--");
  return dashes == std::string::npos ? "" : spelling.substr(dashes + 2);
}

std::function<void(const std::string&)> sets(bool& variable) {
  return [&variable](const std::string& /*value*/) { variable = true; };
}

std::function<void(const std::string&)> sets(std::string& variable) {
  return [&variable](const std::string& value) { variable = value; };
}

Flag choice_flag(const std::string& spelling, std::vector<std::string> words, std::string doc,
                 std::function<void(std::size_t)> choose) {
  return {
      spelling, fmt::to_string(fmt::join(words, "|")), std::move(doc),
      [spelling, words = std::move(words), choose = std::move(choose)](const std::string& value) {
        const auto found = std::ranges::find(words, value);
        if (found == words.end()) {
          throw Error(fmt::format("{} takes `{}` or `{}`, not `{}`", spelling,
                                  fmt::join(std::span(words).first(words.size() - 1), "`, `"),
                                  words.back(), value));
        }
        choose(found - words.begin());
      }};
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
