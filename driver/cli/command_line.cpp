// The flags are dtrace's, down to `-qs FILE` and `-xquiet`, so they are read as dtrace reads them:
// by getopt.
#include "driver/cli/command_line.h"

#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "driver/cli/flags.h"

namespace dtq {
namespace {

using Subcommand = CommandLine::Subcommand;
using Task = CommandLine::Task;

// By Subcommand.
constexpr std::array<std::string_view, 4> subcommand_names = {"", "record", "info", "dump"};

// What getopt gives for an argument that is no flag, and for the first flag that has no letter.
constexpr int bare_word = 1;
constexpr int first_long_code = 256;

std::string command_name(Subcommand subcommand) {
  return subcommand == Subcommand::none
             ? "a plain query"
             : fmt::format("`dtq {}`", subcommand_names[static_cast<std::size_t>(subcommand)]);
}

Subcommand take_subcommand(std::vector<std::string>& arguments) {
  for (std::size_t i = 1; i < subcommand_names.size() && !arguments.empty(); ++i) {
    if (arguments[0] == subcommand_names[i]) {
      arguments.erase(arguments.begin());
      return static_cast<Subcommand>(i);
    }
  }
  return Subcommand::none;
}

// The kernel hands over the flags of a `#!` line as one argument, spaces and all.
void split_interpreter_flags(std::vector<std::string>& arguments) {
  if (arguments.empty() || !arguments[0].starts_with('-') || !arguments[0].ends_with('s') ||
      arguments[0].find(" -") == std::string::npos) {
    return;
  }
  std::istringstream flags(arguments[0]);
  auto position = arguments.erase(arguments.begin());
  for (std::string flag; flags >> flag;) {
    position = arguments.insert(position, flag) + 1;
  }
}

// The flags in getopt's terms.
struct FlagTable {
  std::vector<Flag> flags = all_flags();
  // Bare words come in their place, and a missing value is told from an unknown flag.
  std::string letters = "-:";
  std::vector<option> long_flags;

  FlagTable() {
    for (int code = first_long_code; const Flag& flag : flags) {
      if (flag.letter != 0) {
        letters += std::string(1, flag.letter) + (flag.takes_value ? ":" : "");
      }
      if (flag.name != nullptr) {
        long_flags.push_back(
            {flag.name, flag.takes_value ? required_argument : no_argument, nullptr, code});
      }
      ++code;
    }
    long_flags.push_back({});
  }

  const Flag& operator[](int code) const {
    return code >= first_long_code ? flags[code - first_long_code]
                                   : *std::ranges::find(flags, code, &Flag::letter);
  }
};

void apply_flag(CommandLine& line, const Flag& flag, const char* value) {
  if (std::ranges::count(flag.subcommands, line.subcommand) == 0) {
    throw UsageError(fmt::format("`{}` goes with {}, not with {}", flag.spelling(),
                                 command_name(flag.subcommands[0]), command_name(line.subcommand)));
  }
  try {
    flag.apply(line, value != nullptr ? value : "");
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

bool reads_bare_traces(const CommandLine& line) {
  return line.subcommand == Subcommand::info || line.subcommand == Subcommand::dump;
}

void add_bare_word(CommandLine& line, const char* word) {
  (reads_bare_traces(line) ? line.origin.traces : line.macro_arguments).emplace_back(word);
}

[[noreturn]] void refuse_flag(int code, std::string_view argument) {
  if (code == ':') {
    throw UsageError(fmt::format("`{}` needs a value", argument));
  }
  const bool is_letter = optopt > 0 && optopt < first_long_code;
  throw UsageError(fmt::format(
      "there is no flag `{}`{}", is_letter ? fmt::format("-{:c}", optopt) : std::string(argument),
      optopt >= '0' && optopt <= '9' ? "; put `--` before a negative macro argument" : ""));
}

void read_arguments(CommandLine& line, std::vector<std::string>& arguments) {
  arguments.insert(arguments.begin(), "dtq");
  std::vector<char*> argv;
  argv.reserve(arguments.size());
  for (std::string& argument : arguments) {
    argv.push_back(argument.data());
  }
  const FlagTable table;
  const auto count = static_cast<int>(argv.size());
  for (int code = 0; (code = getopt_long(count, argv.data(), table.letters.c_str(),
                                         table.long_flags.data(), nullptr)) != -1;) {
    if (code == ':' || code == '?') {
      refuse_flag(code, argv[optind - 1]);
    }
    if (code == bare_word) {
      add_bare_word(line, optarg);
    } else {
      apply_flag(line, table[code], optarg);
    }
  }
  for (int i = optind; i < count; ++i) {
    add_bare_word(line, argv[i]);
  }
}

void check_origin(const CommandLine& line) {
  if (line.has_live_target() && !line.origin.traces.empty()) {
    throw UsageError("-r reads a recording, and cannot go with -c, -p or --all");
  }
  if (reads_bare_traces(line) && line.origin.traces.empty()) {
    throw UsageError(fmt::format("{} needs a trace", command_name(line.subcommand)));
  }
  const auto reads_input = [](const CommandLine::Script& script) { return script.argument == "-"; };
  if (std::ranges::count(line.origin.traces, "-") +
          std::ranges::count_if(line.scripts, reads_input) >
      1) {
    throw UsageError("standard input can be read only once");
  }
  const auto& [from, to] = line.origin.window;
  if (from && to && from->is_absolute == to->is_absolute && to->time <= from->time) {
    throw UsageError("--to must be later than --from");
  }
}

void check_recording(const CommandLine& line) {
  if (line.origin.recording->path.empty()) {
    throw UsageError("`dtq record` needs -o FILE, or `-o -` for standard output");
  }
  if (line.scripts.empty() && line.origin.traces.empty() && !line.has_live_target()) {
    throw UsageError("say what to record: -c COMMAND, -p PID, --all or -r TRACE");
  }
  if ((line.extras.stacks || line.extras.sample_rate) &&
      (!line.scripts.empty() || !line.origin.traces.empty())) {
    throw UsageError(
        "--stacks and --samples add to the default recording of running processes; a script "
        "records what it needs, and -r all that there is");
  }
}

void check_whole(const CommandLine& line) {
  if (line.subcommand == Subcommand::none && line.scripts.empty() && line.task <= Task::compile) {
    throw UsageError(
        "no script was given: use -n 'TEXT' or -s FILE, as in `dtq -s count_syscalls -r TRACE`");
  }
  if (line.scripts.empty() && !line.macro_arguments.empty()) {
    throw UsageError(fmt::format(
        "`{}` belongs to no flag; a trace is read with -r, and a command is run with -c 'COMMAND'",
        line.macro_arguments[0]));
  }
  check_origin(line);
  if (line.origin.recording) {
    check_recording(line);
  }
}

}  // namespace

CommandLine parse_command_line(std::vector<std::string> arguments) {
  CommandLine line;
  split_interpreter_flags(arguments);
  line.subcommand = take_subcommand(arguments);
  if (line.subcommand == Subcommand::record) {
    line.origin.recording.emplace();
  }
  read_arguments(line, arguments);
  if (line.task < Task::help) {
    check_whole(line);
  }
  return line;
}

}  // namespace dtq
