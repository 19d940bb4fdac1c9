// The text of the tracepoints in the group `syscalls`.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"
#include "runtime/trace/formats/kernel/learned_format.h"

namespace dtq::kernel {

// The first field of each. Text does not show it, so it has no value.
inline constexpr std::string_view syscall_number_field = "__syscall_nr";
// For arguments whose own names are not known.
inline constexpr std::array argument_names = {"arg0", "arg1", "arg2", "arg3", "arg4", "arg5"};

// One trace's calls, in order: how a number is to be read may show only in an earlier line.
class SyscallText {
 public:
  // What the lines so far have shown.
  struct Habits {
    // Older kernels write hex without "0x". Newer ones write decimal without it.
    bool marks_hex = false;
    bool has_wide_words = false;

    bool operator==(const Habits&) const = default;
  };

  Habits habits() const { return habits_; }

  // Each adds the fields, which last until the next call.
  // `fd: 3, buf: 0x7ffe0bab "text", count: 4`
  void parse_entry(std::string_view text, std::string_view machine, std::vector<Value>& values);
  // `0xfffffffffffffff5`. False if the text is no result.
  bool parse_exit(std::string_view text, std::vector<Value>& values);

 private:
  bool parse_argument(std::string_view& text, std::vector<Value>& values);
  std::optional<Word> parse_number(std::string_view name, std::string_view text);
  void parse_memory(std::string_view name, std::string_view& text);

  std::deque<std::string> scratch_;
  std::vector<Value> memory_;
  Habits habits_;
  std::string_view machine_;
};

}  // namespace dtq::kernel
