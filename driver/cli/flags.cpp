#include "driver/cli/flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "driver/cli/duration.h"
#include "runtime/abi/options.h"

namespace dtq {
namespace {

using Subcommands = std::vector<CommandLine::Subcommand>;
using Task = CommandLine::Task;
using Value = const std::string&;
using enum CommandLine::Subcommand;

Subcommands everywhere() {
  return {none, record, info, dump};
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

Flag option_flag(char letter, const std::string& prefix) {
  return {letter,
          nullptr,
          prefix.empty() || prefix.ends_with('='),
          {none, record},
          [prefix](CommandLine& line, Value value) {
            Options checked;
            set_option(checked, prefix + value);
            line.options.push_back(prefix + value);
          }};
}

Flag script_flag(char letter, std::optional<LastPart> last_part) {
  return {letter, nullptr, true, {none, record, dump}, [last_part](CommandLine& line, Value value) {
            line.scripts.push_back({value, last_part});
          }};
}

Flag task_flag(char letter, const char* name, Task task) {
  return {letter, name, false, task >= Task::help ? everywhere() : Subcommands{none},
          [task](CommandLine& line, Value) { line.task = std::max(line.task, task); }};
}

std::vector<Flag> script_flags() {
  return {
      script_flag('s', std::nullopt),
      script_flag('n', LastPart::name),
      script_flag('i', LastPart::name),
      script_flag('f', LastPart::function),
      script_flag('m', LastPart::module),
      script_flag('P', LastPart::provider),
      option_flag('b', "bufsize="),
      option_flag('C', "cpp"),
      option_flag('D', "define="),
      option_flag('F', "flowindent"),
      option_flag('I', "incdir="),
      option_flag('L', "libdir="),
      option_flag('q', "quiet"),
      option_flag('U', "undef="),
      option_flag('w', "destructive"),
      option_flag('x', ""),
      option_flag('Z', "zdefs"),
      task_flag('e', nullptr, Task::compile),
      task_flag('l', nullptr, Task::list),
      task_flag('h', "help", Task::help),
      task_flag('V', "version", Task::version),
      {0,
       "target",
       true,
       {none, record},
       [](CommandLine& line, Value value) { line.target = parse_pid("--target", value); }},
  };
}

LiveTarget& first_live_target(CommandLine& line) {
  if (line.has_live_target()) {
    throw Error("give only one of -c, -p and --all, and that once");
  }
  return line.origin.live;
}

void choose_whole_system(CommandLine& line, Value /*value*/) {
  first_live_target(line);
  line.traces_whole_system = true;
}

void set_clock_offset(CommandLine& line, Value value) {
  EventOrigin& origin = line.origin;
  const std::int64_t offset = parse_offset("--clock-offset", value);
  if (origin.traces.empty() ||
      !origin.clock_offsets.emplace(origin.traces.size() - 1, offset).second) {
    throw Error("--clock-offset goes after the trace that it is for, and only once");
  }
}

std::vector<Flag> origin_flags() {
  return {
      {'r', "read", true, everywhere(),
       [](CommandLine& line, Value value) { line.origin.traces.push_back(value); }},
      {'c',
       nullptr,
       true,
       {none, record},
       [](CommandLine& line, Value value) { first_live_target(line).command = value; }},
      {'p',
       nullptr,
       true,
       {none, record},
       [](CommandLine& line, Value value) {
         first_live_target(line).pid = parse_pid("-p", value);
       }},
      {0, "all", false, {none, record}, choose_whole_system},
      {0, "clock-offset", true, everywhere(), set_clock_offset},
      {0, "shared-pids", false, everywhere(),
       [](CommandLine& line, Value) { line.origin.pids = Pids::shared; }},
      {0, "from", true, everywhere(),
       [](CommandLine& line, Value value) {
         line.origin.window.from = parse_bound("--from", value);
       }},
      {0, "to", true, everywhere(),
       [](CommandLine& line, Value value) { line.origin.window.to = parse_bound("--to", value); }},
  };
}

void set_output(CommandLine& line, Value value) {
  (line.origin.recording ? line.origin.recording->path : line.output_path) = value;
}

void set_format(CommandLine& line, Value value) {
  if (value != "text" && value != "json") {
    throw Error(fmt::format("--format takes `text` or `json`, not `{}`", value));
  }
  line.format = value == "json" ? OutputFormat::json : OutputFormat::text;
}

void set_sample_rate(CommandLine& line, Value value) {
  if (!parse_interval(value)) {
    throw Error(fmt::format(
        "--samples takes a rate such as 997, or a period such as 10ms, not `{}`", value));
  }
  line.extras.sample_rate = value;
}

void set_compression(CommandLine& line, Value value) {
  line.origin.recording->compression = parse_number(value, 19, "--compression takes 0 to 19");
}

std::vector<Flag> output_flags() {
  return {
      {'o', nullptr, true, everywhere(), set_output},
      {'v', nullptr, false, {none}, [](CommandLine& line, Value) { line.is_verbose = true; }},
      {0, "format", true, {dump}, set_format},
      {0,
       "force",
       false,
       {record},
       [](CommandLine& line, Value) { line.origin.recording->may_overwrite = true; }},
      {0, "compression", true, {record}, set_compression},
      {0, "stacks", false, {record}, [](CommandLine& line, Value) { line.extras.stacks = true; }},
      {0, "samples", true, {record}, set_sample_rate},
  };
}

}  // namespace

std::string Flag::spelling() const {
  return letter != 0 ? std::string{'-', letter} : fmt::format("--{}", name);
}

std::vector<Flag> all_flags() {
  std::vector<Flag> flags;
  for (const auto group : {script_flags, origin_flags, output_flags}) {
    std::ranges::move(group(), std::back_inserter(flags));
  }
  for (const ReadFlag& flag : read_flags()) {
    flags.push_back({0, flag.name, true, everywhere(), [&flag](CommandLine& line, Value value) {
                       flag.set(line.origin.read_options, value);
                     }});
  }
  return flags;
}

}  // namespace dtq
