// Flags describe themselves: the help, the man page and the shells' completion are made from them.
#pragma once

#include <dtq/status.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace dtq {

struct Flag {
  // "-n", "--read", or both: "-r, --read".
  std::string spelling;
  // Empty if it takes no value. FILE, PATH, FOLDER, SCRIPT, PID and "a|b" are completed.
  std::string value_name;
  // Lower case, and without a full stop.
  std::string doc;
  // Throws Error, saying what is wrong with the value.
  std::function<void(const std::string& value)> apply;

  // 0 or empty if it has none.
  char letter() const { return spelling[1] == '-' ? '\0' : spelling[1]; }
  std::string name() const;
};

struct FlagGroup {
  std::string title;
  std::vector<Flag> flags;
};

// For Flag::apply. The variables outlive the flags.
inline auto sets(bool& variable) {
  return [&variable](const std::string& /*value*/) { variable = true; };
}
auto sets(auto& variable) {
  return [&variable](const std::string& value) { variable = value; };
}
inline auto adds(std::vector<std::string>& list) {
  return [&list](const std::string& value) { list.push_back(value); };
}

// The value's place among the words. Throws Error.
std::size_t parse_choice(std::string_view flag, const std::vector<std::string>& words,
                         const std::string& value);

// A flag whose value is one of some words, which are in the order of the enumerators. An empty word
// stands for one that cannot be chosen.
template <typename Enum>
Flag choice_flag(const std::string& spelling, const std::vector<std::string>& words,
                 std::string doc, Enum& variable) {
  std::vector<std::string> offered = words;
  std::erase(offered, "");
  return {spelling, fmt::to_string(fmt::join(offered, "|")), std::move(doc),
          [spelling, words, offered, &variable](const std::string& value) {
            const std::string& word = offered[parse_choice(spelling, offered, value)];
            variable = static_cast<Enum>(std::ranges::find(words, word) - words.begin());
          }};
}

// Throws Error, which begins with `complaint`, unless the text is a number from 0 to `most`.
std::int32_t parse_number(std::string_view text, std::int32_t most, std::string_view complaint);
std::int32_t parse_pid(std::string_view flag, std::string_view text);

}  // namespace dtq
