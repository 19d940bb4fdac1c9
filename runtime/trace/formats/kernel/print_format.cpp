#include "runtime/trace/formats/kernel/print_format.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "runtime/abi/catalogue.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/kernel/field_text.h"

namespace dtq::kernel {
namespace {

using Type = Value::Type;

// A field is NAME[=LABEL][:CONVERSION][?|*]. `?` marks one that some kernels lack, and `*` one that
// providers can do without. The conversions are:
//   d decimal, the default   x hex   s text   p an address, which may be shown as a symbol
//   S a task's state   D a device   H "handled"   L a lock's flags
// A pattern has each field's name in braces, and {} for any text. Text that fits none of the
// patterns is searched for LABEL=VALUE, as `trace-cmd report -R` prints it.
struct Description {
  std::string_view group;
  std::string_view names;
  std::string_view fields;
  std::array<std::string_view, 2> patterns = {};
};

constexpr std::array descriptions = {
    Description{"sched",
                "sched_switch",
                "prev_comm:s prev_pid prev_prio prev_state:S next_comm:s next_pid next_prio",
                {"prev_comm={prev_comm} prev_pid={prev_pid} prev_prio={prev_prio} "
                 "prev_state={prev_state} ==> next_comm={next_comm} next_pid={next_pid} "
                 "next_prio={next_prio}",
                 "{prev_comm}:{prev_pid} [{prev_prio}] {prev_state} ==> "
                 "{next_comm}:{next_pid} [{next_prio}]"}},
    Description{"sched",
                "sched_waking sched_wakeup sched_wakeup_new",
                "comm:s pid prio target_cpu",
                {"comm={comm} pid={pid} prio={prio} target_cpu={target_cpu}",
                 "{comm}:{pid} [{prio}]{} CPU:{target_cpu}"}},
    Description{"sched", "sched_process_fork",
                "parent_comm=comm:s parent_pid=pid child_comm:s child_pid"},
    Description{"sched", "sched_process_exit", "comm:s pid prio"},
    Description{"sched",
                "sched_process_exec",
                "filename:s pid old_pid",
                {"filename={filename} pid={pid} old_pid={old_pid}"}},
    Description{"sched",
                "sched_prepare_exec",
                "interp:s filename:s pid comm:s",
                {"interp={interp} filename={filename} pid={pid} comm={comm}"}},
    Description{"task", "task_newtask", "pid comm:s clone_flags:x"},
    Description{"task", "task_rename", "pid? oldcomm:s newcomm:s"},
    Description{"signal", "signal_generate", "sig errno code comm:s pid group=grp? result=res?"},
    Description{"signal", "signal_deliver", "sig errno code sa_handler:x sa_flags:x"},
    Description{"raw_syscalls",
                "sys_enter",
                "id args[0]:x* args[1]:x* args[2]:x* args[3]:x* args[4]:x* args[5]:x*",
                {"NR {id} ({args[0]}, {args[1]}, {args[2]}, {args[3]}, {args[4]}, {args[5]})"}},
    Description{"raw_syscalls", "sys_exit", "id ret", {"NR {id} = {ret}"}},
    Description{"block",
                "block_rq_insert block_rq_issue block_rq_merge block_io_start block_io_done",
                "dev:D sector nr_sector bytes rwbs:s comm:s cmd:s?",
                {"{dev} {rwbs} {bytes} ({cmd}) {sector} + {nr_sector} {}[{comm}]"}},
    Description{"block",
                "block_rq_complete block_rq_error block_rq_requeue",
                "dev:D sector nr_sector error=errors? rwbs:s cmd:s?",
                {"{dev} {rwbs} ({cmd}) {sector} + {nr_sector} {}[{error}]"}},
    Description{"block",
                "block_bio_queue block_bio_backmerge block_bio_frontmerge block_getrq",
                "dev:D sector nr_sector rwbs:s comm:s",
                {"{dev} {rwbs} {sector} + {nr_sector} [{comm}]"}},
    Description{"block",
                "block_bio_complete",
                "dev:D sector nr_sector error rwbs:s",
                {"{dev} {rwbs} {sector} + {nr_sector} [{error}]"}},
    Description{"block",
                "block_split",
                "dev:D sector new_sector rwbs:s comm:s",
                {"{dev} {rwbs} {sector} / {new_sector} [{comm}]"}},
    Description{"irq", "irq_handler_entry", "irq name:s", {"irq={irq} name={name}"}},
    Description{"irq", "irq_handler_exit", "irq ret:H"},
    Description{"irq", "softirq_entry softirq_exit softirq_raise", "vec"},
    Description{"lock", "contention_begin", "lock_addr:x flags:L", {"{lock_addr} (flags={flags})"}},
    Description{"lock", "contention_end", "lock_addr:x ret", {"{lock_addr} (ret={ret})"}},
    Description{"exceptions", "page_fault_user page_fault_kernel", "address:p ip:p* error_code:x"},
};

constexpr std::size_t max_fields = 8;
constexpr std::size_t any_text = max_fields;
constexpr std::size_t no_field = max_fields + 1;
// Enough for names that are full of the pattern's own punctuation.
constexpr int max_attempts = 256;

using Flag = std::pair<std::string_view, Word>;

// x, K and W are from older kernels and from libtraceevent's plugin.
constexpr std::array<Flag, 14> task_states = {{
    {"R", 0},
    {"R+", 0x100},
    {"S", 0x01},
    {"D", 0x02},
    {"T", 0x04},
    {"t", 0x08},
    {"X", 0x10},
    {"Z", 0x20},
    {"P", 0x40},
    {"I", 0x80},
    {"x", 0x40},
    {"K", 0x80},
    {"W", 0x80},
    {"N", 0x400},
}};
constexpr std::array<Flag, 6> lock_flags = {
    {{"SPIN", 1}, {"READ", 2}, {"WRITE", 4}, {"RT", 8}, {"PERCPU", 16}, {"MUTEX", 32}}};
constexpr std::array<Flag, 2> irq_results = {{{"unhandled", 0}, {"handled", 1}}};

std::optional<Word> parse_flags(std::string_view text, std::span<const Flag> flags) {
  Word result = 0;
  while (!text.empty()) {
    const std::string_view name = take_until(text, "|");
    const auto flag = std::ranges::find(flags, name, &Flag::first);
    const std::optional<Word> bits = flag != flags.end() ? flag->second : parse_word(name);
    if (!bits) {
      return std::nullopt;
    }
    result |= *bits;
  }
  return result;
}

std::optional<Word> convert(char conversion, std::string_view text) {
  switch (conversion) {
    case 'd':
      return parse_word(text);
    case 'x':
      return parse_word(text, 16);
    case 'p':
      return text.starts_with("0x") ? parse_word(text) : std::nullopt;
    case 'S':
      return text.empty() ? std::nullopt : parse_flags(text, task_states);
    case 'D':
      return parse_device(text);
    case 'H':
      return parse_flags(text, irq_results);
    case 'L':
      return parse_flags(text, lock_flags);
    default:
      return std::nullopt;
  }
}

Type type_of(char conversion) {
  if (conversion == 's') {
    return Type::text;
  }
  return conversion == 'x' || conversion == 'p' ? Type::unsigned_integer : Type::integer;
}

// `trace-cmd report -R` shows a call's arguments as bytes: "ARRAY[0b, 00, 00, ...]".
void split_arguments(std::vector<Value>& values) {
  constexpr std::array names = {"args[0]", "args[1]", "args[2]", "args[3]", "args[4]", "args[5]"};
  std::string_view bytes = values.empty() ? "" : values.back().text;
  if (values.empty() || values.back().name != "args" || !take(bytes, "ARRAY[") ||
      !take_suffix(bytes, "]")) {
    return;
  }
  values.pop_back();
  const std::size_t width = (std::ranges::count(bytes, ',') + 1) / names.size();
  for (std::size_t i = 0; i < names.size() && (width == 4 || width == 8); ++i) {
    std::uint64_t number = 0;
    for (std::size_t place = 0; place < width; ++place) {
      const std::optional<std::uint8_t> byte = parse_as<std::uint8_t>(take_until(bytes, ", "), 16);
      if (!byte) {
        return;
      }
      number |= std::uint64_t{*byte} << (8 * place);
    }
    values.push_back({names[i], Type::unsigned_integer, number});
  }
}

[[gnu::always_inline]] inline bool is_at(std::string_view text, std::size_t at,
                                         std::string_view literal) {
  return text.size() - at >= literal.size() &&
         is_same_name({text.data() + at, literal.size()}, literal);
}

// As find(), which would make two calls to go a few bytes.
[[gnu::always_inline]] inline std::size_t find_near(std::string_view text, std::string_view literal,
                                                    std::size_t from) {
  for (std::size_t at = from; at < text.size(); ++at) {
    if (text[at] == literal[0] && is_at(text, at, literal)) {
      return at;
    }
  }
  return std::string_view::npos;
}

bool has_word(std::string_view words, std::string_view word) {
  while (!words.empty()) {
    if (take_word(words) == word) {
      return true;
    }
  }
  return false;
}

}  // namespace

struct PrintFormat::Match {
  std::span<Value> values;
  int attempts = 0;
};

std::optional<PrintFormat> PrintFormat::of(std::string_view group, std::string_view name) {
  const auto* description = std::ranges::find_if(descriptions, [&](const Description& candidate) {
    return candidate.group == group && has_word(candidate.names, name);
  });
  if (description == descriptions.end()) {
    return std::nullopt;
  }
  PrintFormat format;
  for (std::string_view rest = description->fields; !rest.empty();) {
    std::string_view conversion = take_word(rest);
    const bool is_optional = take_suffix(conversion, "?");
    const bool is_needed = !take_suffix(conversion, "*");
    std::string_view label = take_until(conversion, ":");
    const std::string_view field = take_until(label, "=");
    format.fields_.push_back({field, label.empty() ? field : label,
                              conversion.empty() ? 'd' : conversion[0], is_optional, is_needed});
    format.blanks_.push_back({field, type_of(format.fields_.back().conversion)});
  }
  for (const std::string_view pattern : description->patterns) {
    if (!pattern.empty()) {
      format.patterns_.push_back(format.compile(pattern));
    }
  }
  return format;
}

PrintFormat::Pattern PrintFormat::compile(std::string_view pattern) const {
  Pattern steps;
  while (contains(pattern, "{")) {
    const std::string_view literal = take_until(pattern, "{");
    const auto field = std::ranges::find(fields_, take_until(pattern, "}"), &Field::name);
    steps.push_back({literal, field == fields_.end()
                                  ? any_text
                                  : static_cast<std::size_t>(field - fields_.begin())});
  }
  steps.push_back({pattern, no_field});
  return steps;
}

// Each field takes as little text as lets the rest match.
bool PrintFormat::match(const Pattern& pattern, std::size_t step, std::string_view text,
                        Match& state) const {
  for (; is_at(text, 0, pattern[step].literal); ++step) {
    text.remove_prefix(pattern[step].literal.size());
    const std::size_t index = pattern[step].field;
    if (index == no_field) {
      return text.empty();
    }
    const std::string_view next = pattern[step + 1].literal;
    const std::size_t end = next.empty() ? text.size() : find_near(text, next, 0);
    if (index == any_text || fields_[index].conversion == 's') {
      return match_text(pattern, step, text, end, state);
    }
    if (end == std::string_view::npos) {
      break;
    }
    state.values[index].number = convert(fields_[index].conversion, {text.data(), end});
    if (!state.values[index].number) {
      break;
    }
    text.remove_prefix(end);
  }
  return false;
}

// The step's field begins the text, and goes at least to `end`.
bool PrintFormat::match_text(const Pattern& pattern, std::size_t step, std::string_view text,
                             std::size_t end, Match& state) const {
  const std::size_t index = pattern[step].field;
  for (; end != std::string_view::npos && ++state.attempts < max_attempts;
       end = text.find(pattern[step + 1].literal, end + 1)) {
    if (index != any_text) {
      state.values[index].text = text.substr(0, end);
    }
    if (match(pattern, step + 1, text.substr(end), state)) {
      return true;
    }
  }
  return false;
}

bool PrintFormat::parse(std::string_view text, std::vector<Value>& values) const {
  const std::size_t first = values.size();
  values.insert(values.end(), blanks_.begin(), blanks_.end());
  for (const Pattern& pattern : patterns_) {
    Match state = {std::span(values).subspan(first)};
    if (match(pattern, 0, text, state)) {
      return true;
    }
  }
  values.resize(first);
  return parse_labelled(text, values);
}

bool PrintFormat::parse_labelled(std::string_view text, std::vector<Value>& values) const {
  std::size_t place = values.size();
  find_fields(text, values);
  split_arguments(values);
  bool is_whole = true;
  for (const Field& field : fields_) {
    const auto here = values.begin() + static_cast<std::ptrdiff_t>(place);
    const auto found = std::find_if(here, values.end(), [&](const Value& value) {
      return value.name == field.name || value.name == field.label;
    });
    if (found == values.end() && field.is_optional) {
      continue;
    }
    ++place;
    if (found == values.end()) {
      // It is missing, but keeps its place and its type.
      values.insert(here, field.conversion == 's' ? Value{field.name, Type::missing_text}
                                                  : Value{field.name, type_of(field.conversion)});
      is_whole &= !field.is_needed;
      continue;
    }
    std::string_view rest = found->text;
    const std::optional<Word> number = convert(field.conversion, take_word(rest));
    // The `fields` option adds the value in decimal, which has the sign.
    const bool is_settled = found->number && (rest.starts_with(" (") || found->text.empty());
    *found = {field.name, type_of(field.conversion), is_settled ? found->number : number,
              found->text};
    is_whole &= found->number || field.conversion == 's' || !field.is_needed;
    std::rotate(here, found, found + 1);
  }
  return is_whole;
}

}  // namespace dtq::kernel
