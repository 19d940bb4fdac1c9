// The flags are dtrace's, down to `-qs FILE` and `-xquiet`, so they are read as dtrace reads them:
// by getopt.
#include "driver/cli/command_line.h"

#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>
#include <deque>
#include <sstream>
#include <utility>

#include "runtime/base/spelling.h"

namespace dtq {
namespace {

// What getopt gives for an argument that is no flag, and for the first flag that has no letter.
constexpr int bare_word = 1;
constexpr int first_long_code = 256;

std::string title_of(const SubcommandEntry& entry) {
  return entry.name.empty() ? "a plain query" : fmt::format("`{}`", command_name(entry));
}

// The kernel hands over the flags of a `#!` line as one argument, spaces and all.
void split_interpreter_flags(std::vector<std::string>& arguments) {
  if (arguments.empty() || !arguments[0].ends_with('s') ||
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
  std::vector<Flag> flags;
  // Bare words come in their place, and a missing value is told from an unknown flag.
  std::string letters = "-:";
  std::deque<std::string> names;
  std::vector<option> long_flags;

  explicit FlagTable(std::vector<FlagGroup> groups) {
    for (FlagGroup& group : groups) {
      std::ranges::move(group.flags, std::back_inserter(flags));
    }
    for (int code = first_long_code; const Flag& flag : flags) {
      const bool takes_value = !flag.value_name.empty();
      if (flag.letter() != 0) {
        letters += std::string(1, flag.letter()) + (takes_value ? ":" : "");
      }
      if (!flag.name().empty()) {
        long_flags.push_back({names.emplace_back(flag.name()).c_str(),
                              takes_value ? required_argument : no_argument, nullptr, code});
      }
      ++code;
    }
    long_flags.push_back({});
  }

  const Flag& operator[](int code) const {
    return code >= first_long_code ? flags[code - first_long_code]
                                   : *std::ranges::find(flags, code, &Flag::letter);
  }

  bool has(std::string_view spelling) const {
    return spelling.starts_with("--") ? std::ranges::count(names, spelling.substr(2)) != 0
                                      : std::ranges::count(flags, spelling[1], &Flag::letter) != 0;
  }
};

[[noreturn]] void refuse_flag(const CommandLine& line, const FlagTable& table,
                              const std::string& spelling) {
  for (const SubcommandEntry& other : subcommands()) {
    if (FlagTable(other.make()->flags()).has(spelling)) {
      throw UsageError(fmt::format("`{}` goes with {}, not with {}", spelling, title_of(other),
                                   title_of(line.entry)));
    }
  }
  std::vector<std::string> known;
  known.reserve(table.names.size());
  for (const std::string& name : table.names) {
    known.push_back("--" + name);
  }
  std::string hint = spelling.starts_with("--") ? did_you_mean(spelling, known) : "";
  if (spelling[1] >= '0' && spelling[1] <= '9') {
    hint = "put `--` before a negative macro argument";
  }
  throw UsageError(
      fmt::format("there is no flag `{}`{}{}", spelling, hint.empty() ? "" : "; ", hint));
}

void read_arguments(CommandLine& line, std::vector<std::string>& arguments) {
  arguments.insert(arguments.begin(), "dtq");
  std::vector<char*> argv;
  argv.reserve(arguments.size());
  for (std::string& argument : arguments) {
    argv.push_back(argument.data());
  }
  const FlagTable table(line.flags());
  const auto count = static_cast<int>(argv.size());
  optind = 0;
  for (int at = 1; at < count; at = optind) {
    // getopt would take any prefix of a name, and a later flag could then make that ambiguous.
    const std::string spelling = arguments[at].substr(0, arguments[at].find('='));
    if (spelling.starts_with("--") && arguments[at] != "--" && !table.has(spelling)) {
      refuse_flag(line, table, spelling);
    }
    const int code =
        getopt_long(count, argv.data(), table.letters.c_str(), table.long_flags.data(), nullptr);
    if (code == -1) {
      break;
    }
    if (code == ':' || (code == '?' && spelling.starts_with("--"))) {
      throw UsageError(
          fmt::format("`{}` {} value", spelling, code == ':' ? "needs a" : "takes no"));
    }
    if (code == '?') {
      refuse_flag(line, table, {'-', static_cast<char>(optopt)});
    }
    if (code == bare_word) {
      line.subcommand->add_word(optarg);
    } else {
      table[code].apply(optarg != nullptr ? optarg : "");
    }
  }
  if (const int first = std::max(optind, 1); first < count) {
    line.subcommand->add_last_words({argv.begin() + first, argv.end()});
  }
}

}  // namespace

std::vector<FlagGroup> CommandLine::flags() {
  const auto asks_for = [this](Task wanted) {
    return [this, wanted](const std::string& /*value*/) { task = std::max(task, wanted); };
  };
  std::vector<FlagGroup> groups = subcommand->flags();
  groups.push_back({"Help",
                    {{"-h, --help", "", "show the flags", asks_for(Task::help)},
                     {"-V, --version", "", "show the version", asks_for(Task::version)}}});
  return groups;
}

CommandLine parse_command_line(SubcommandEntry entry, std::vector<std::string> arguments) {
  CommandLine line = {std::move(entry), nullptr};
  line.subcommand = line.entry.make();
  try {
    read_arguments(line, arguments);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  if (line.task == CommandLine::Task::run) {
    line.subcommand->validate();
  }
  return line;
}

CommandLine parse_command_line(std::vector<std::string> arguments) {
  split_interpreter_flags(arguments);
  const std::vector<SubcommandEntry> all = subcommands();
  const auto named = arguments.empty() ? all.end()
                                       : std::ranges::find(all.begin() + 1, all.end(), arguments[0],
                                                           &SubcommandEntry::name);
  if (named == all.end()) {
    return parse_command_line(all[0], std::move(arguments));
  }
  return parse_command_line(*named, {arguments.begin() + 1, arguments.end()});
}

}  // namespace dtq
