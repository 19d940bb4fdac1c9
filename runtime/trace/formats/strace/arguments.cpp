#include "runtime/trace/formats/strace/arguments.h"

#include <linux/futex.h>

#include <algorithm>

#include "runtime/trace/formats/strace/scanning.h"
#include "runtime/trace/formats/strace/values.h"

namespace dtq::strace {
namespace {

using Kind = Argument::Kind;

constexpr Argument zero = {.kind = Kind::number};

Argument classify(std::string_view text) {
  return {is_pointee(text) ? Kind::pointer : Kind::scalar, text};
}

// strace prints what a call reads on entry, and what it fills in on return. If the text stops
// where an argument is due, that one is therefore a pointer.
bool stops_before_output(std::string_view text) {
  return text.ends_with(", ");
}

// Other output can hold commas, so nothing counts from the first value that it may have touched.
Arguments split_broken(std::string_view text) {
  Arguments arguments;
  text = text.substr(0, text.find('\n'));
  for (Argument& argument : arguments) {
    std::string_view value = take_value(text);
    take_label(value);
    if (text.empty() || !(is_pointee(value) || evaluate(value))) {
      break;
    }
    argument = classify(value);
  }
  return arguments;
}

Arguments split_in_order(std::string_view text, bool is_complete, std::size_t count) {
  Arguments arguments;
  const bool is_output_next = !is_complete && stops_before_output(text);
  take_trailing_spaces(text);
  // restart_syscall has no arguments, only a remark on the call that it stands for.
  if (text.starts_with("<... resuming ")) {
    text = {};
  }
  std::size_t index = 0;
  for (; index < count && !text.empty(); ++index) {
    std::string_view value = take_value(text);
    take_label(value);
    arguments[index] = classify(value);
  }
  if (is_complete && text.empty()) {
    std::fill(arguments.begin() + index, arguments.end(), zero);
  } else if (is_output_next && index < count) {
    arguments[index].kind = Kind::pointer;
  }
  return arguments;
}

// clone's arguments are labelled, and those that its flags make no use of are left out.
Arguments split_clone(std::string_view text) {
  // The order is x86-64's. Most other architectures swap the last two.
  constexpr std::array<std::string_view, 5> labels = {"flags", "child_stack", "parent_tid",
                                                      "child_tid", "tls"};
  Arguments arguments;
  arguments.back() = zero;
  while (!text.empty()) {
    std::string_view value = take_value(text);
    std::string_view label = take_label(value);
    take_suffix(label, "ptr");
    const auto* found = std::ranges::find(labels, label);
    if (found != labels.end()) {
      arguments[static_cast<std::size_t>(found - labels.begin())] = classify(value);
    }
  }
  return arguments;
}

// Moves the argument that is printed at `from` to its true place, past those that are left out.
void move_argument(Arguments& arguments, std::size_t from, std::size_t to) {
  if (!arguments[from].text.empty()) {
    arguments[to] = arguments[from];
    std::fill(arguments.begin() + from, arguments.begin() + to, Argument());
  }
}

void reorder_futex(Arguments& arguments) {
  // With -e raw all six are printed.
  if (!arguments.back().text.empty()) {
    return;
  }
  switch (arguments[1].number().value_or(FUTEX_WAIT) & FUTEX_CMD_MASK) {
    case FUTEX_LOCK_PI:
    case FUTEX_LOCK_PI2:
      move_argument(arguments, 2, 3);
      break;
    case FUTEX_WAIT_BITSET:
      move_argument(arguments, 4, 5);
      break;
    case FUTEX_WAKE_BITSET:
      move_argument(arguments, 3, 5);
      break;
    default:
      break;
  }
}

// Removes write()'s descriptor and data.
bool take_written_data(std::string_view& text, LoggedString& data) {
  take_value(text);
  take_spaces(text);
  take_label(text);
  if (!take_string(text, data) || !take(text, ", ")) {
    return false;
  }
  take_label(text);
  return true;
}

// The data up to its first line end, which reads as LF even if it was CRLF.
std::string start_as_logged(const LoggedString& data) {
  const std::size_t line_end = data.bytes.find('\n');
  if (line_end == npos) {
    return data.bytes;
  }
  std::string_view line = std::string_view(data.bytes).substr(0, line_end);
  take_suffix(line, "\r");
  return std::string(line) + '\n';
}

// When the program shares the log's file, what it writes comes straight after the count:
// write(1, "42\n", 342. The data tells where the count ends.
std::optional<Word> count_before_data(std::string_view text, const LoggedString& data) {
  if (!data.is_cut) {
    return data.bytes.size();
  }
  const std::string start = start_as_logged(data);
  const bool is_broken = contains(text, "\n");
  std::size_t count = 0;
  for (int digits = 0; digits < 10 && !text.empty() && is_digit(text.front()); ++digits) {
    count = (count * 10) + static_cast<std::size_t>(text.front() - '0');
    text.remove_prefix(1);
    const bool fits = is_broken ? !start.empty() : text.size() == count;
    if (fits && count > data.bytes.size() && text.starts_with(start)) {
      return count;
    }
  }
  return std::nullopt;
}

void repair_write(std::string_view text, Arguments& arguments) {
  LoggedString data;
  if (!take_written_data(text, data)) {
    return;
  }
  if (const std::optional<Word> count = count_before_data(text, data)) {
    arguments[2] = {.kind = Kind::number, .value = *count};
  }
  std::fill(arguments.begin() + 3, arguments.end(), zero);
}

}  // namespace

std::optional<Word> Argument::number(std::string_view machine) const {
  if (kind == Kind::scalar) {
    return evaluate(text, machine);
  }
  return kind == Kind::number ? std::optional(value) : std::nullopt;
}

Arguments split_arguments(Role role, std::string_view text, bool is_complete, std::size_t count) {
  if (role == Role::clone && contains(text, "flags=")) {
    return split_clone(text);
  }
  const bool is_reordered = role == Role::futex || role == Role::split_offset;
  Arguments arguments =
      contains(text, "\n")
          ? split_broken(text)
          : split_in_order(text, is_complete, is_reordered ? std::tuple_size_v<Arguments> : count);
  if (role == Role::futex) {
    reorder_futex(arguments);
  } else if (role == Role::split_offset && arguments.back().text.empty()) {
    move_argument(arguments, 4, 5);
  } else if (role == Role::write && count > 2) {
    repair_write(text, arguments);
  }
  return arguments;
}

bool ends_with_own_data(std::string_view arguments, std::string_view line) {
  std::string_view before_count = arguments;
  take_suffix_while(before_count, is_digit);
  if (take_suffix(before_count, "\", ") || take_suffix(before_count, "\"..., ")) {
    return false;
  }
  LoggedString data;
  if (!take_written_data(arguments, data)) {
    return false;
  }
  const std::string start = start_as_logged(data);
  std::string_view first_line = start;
  return take_suffix(first_line, "\n") && contains(first_line, ") ") && line.ends_with(first_line);
}

}  // namespace dtq::strace
