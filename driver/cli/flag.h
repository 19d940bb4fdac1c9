// Flags describe themselves: the help, the man page and the shells' completion are made from them.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/error.h"

namespace dtq {

class UsageError : public Error {
 public:
  using Error::Error;
};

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
std::function<void(const std::string&)> sets(bool& variable);
std::function<void(const std::string&)> sets(std::string& variable);
// A flag whose value is one of some words. `choose` gets that word's place.
Flag choice_flag(const std::string& spelling, std::vector<std::string> words, std::string doc,
                 std::function<void(std::size_t)> choose);

// Throws Error, which begins with `complaint`, unless the text is a number from 0 to `most`.
std::int32_t parse_number(std::string_view text, std::int32_t most, std::string_view complaint);
std::int32_t parse_pid(std::string_view flag, std::string_view text);

}  // namespace dtq
