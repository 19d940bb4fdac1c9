// The flags are dtrace's, down to `-qs FILE` and `-xquiet`, so they are read as dtrace reads them:
// by getopt.
#include "driver/cli/command_line.h"

#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>

#include "runtime/abi/options.h"

namespace dtq {
namespace {

using Task = CommandLine::Task;

// Past every letter.
enum LongFlag : std::uint16_t { target_flag = 256, all_flag, first_read_flag };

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

std::int32_t parse_pid(std::string_view flag, std::string_view text) {
  std::int32_t pid = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), pid);
  if (status != std::errc() || end != text.data() + text.size() || pid < 0) {
    throw UsageError(fmt::format("{} takes a process id, not `{}`", flag, text));
  }
  return pid;
}

void add_option(CommandLine& line, const std::string& assignment) {
  try {
    Options checked;
    set_option(checked, assignment);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  line.options.push_back(assignment);
}

bool has_live_target(const CommandLine& line) {
  return line.origin.live.command || line.origin.live.pid || line.traces_whole_system;
}

void choose_live_target(CommandLine& line, int flag, const std::string& value) {
  if (has_live_target(line)) {
    throw UsageError("give only one of -c, -p and --all, and that once");
  }
  if (flag == 'c') {
    line.origin.live.command = value;
  } else if (flag == 'p') {
    line.origin.live.pid = parse_pid("-p", value);
  } else {
    line.traces_whole_system = true;
  }
}

void apply_flag(CommandLine& line, int flag, const std::string& value) {
  const std::map<int, std::string> options = {
      {'b', "bufsize="},    {'C', "cpp"},     {'D', "define="}, {'F', "flowindent"},
      {'I', "incdir="},     {'L', "libdir="}, {'q', "quiet"},   {'U', "undef="},
      {'w', "destructive"}, {'x', ""},        {'Z', "zdefs"}};
  const std::map<int, std::optional<LastPart>> scripts = {
      {'s', std::nullopt},       {'n', LastPart::name},   {'i', LastPart::name},
      {'f', LastPart::function}, {'m', LastPart::module}, {'P', LastPart::provider}};
  const std::map<int, Task> tasks = {
      {'e', Task::compile}, {'l', Task::list}, {'h', Task::help}, {'V', Task::version}};

  if (options.contains(flag)) {
    add_option(line, options.at(flag) + value);
  } else if (scripts.contains(flag)) {
    line.scripts.push_back({value, scripts.at(flag)});
  } else if (tasks.contains(flag)) {
    line.task = std::max(line.task, tasks.at(flag));
  } else if (flag == 'r') {
    line.origin.traces.push_back(value);
  } else if (flag == 'o') {
    line.output_path = value;
  } else if (flag == 'v') {
    line.is_verbose = true;
  } else if (flag == target_flag) {
    line.target = parse_pid("--target", value);
  } else if (flag >= first_read_flag) {
    try {
      read_flags()[flag - first_read_flag].set(line.origin.read_options, value);
    } catch (const Error& error) {
      throw UsageError(error.what());
    }
  } else {
    choose_live_target(line, flag, value);
  }
}

void check_whole(const CommandLine& line) {
  if (line.scripts.empty() && line.task <= Task::compile) {
    throw UsageError(
        "no script was given: use -n 'TEXT' or -s FILE, as in `dtq -s count_syscalls -r TRACE`");
  }
  if (has_live_target(line) && !line.origin.traces.empty()) {
    throw UsageError("-r reads a recording, and cannot go with -c, -p or --all");
  }
  const auto reads_input = [](const CommandLine::Script& script) { return script.argument == "-"; };
  if (std::ranges::count(line.origin.traces, "-") +
          std::ranges::count_if(line.scripts, reads_input) >
      1) {
    throw UsageError("standard input can be read only once");
  }
  if (line.scripts.empty() && !line.macro_arguments.empty() && line.task == Task::list) {
    throw UsageError(
        fmt::format("`{}` belongs to no flag; a trace is read with -r", line.macro_arguments[0]));
  }
}

}  // namespace

CommandLine parse_command_line(std::vector<std::string> arguments) {
  constexpr const char* letters = ":b:c:CD:ef:Fhi:I:lL:m:n:o:p:P:qr:s:U:vVwx:Z";
  std::vector<option> long_flags = {{"read", required_argument, nullptr, 'r'},
                                    {"target", required_argument, nullptr, target_flag},
                                    {"all", no_argument, nullptr, all_flag},
                                    {"help", no_argument, nullptr, 'h'},
                                    {"version", no_argument, nullptr, 'V'}};
  for (int number = first_read_flag; const ReadFlag& flag : read_flags()) {
    long_flags.push_back({flag.name, required_argument, nullptr, number++});
  }
  long_flags.push_back({});
  split_interpreter_flags(arguments);
  arguments.insert(arguments.begin(), "dtq");
  std::vector<char*> argv;
  argv.reserve(arguments.size());
  for (std::string& argument : arguments) {
    argv.push_back(argument.data());
  }

  CommandLine line;
  const auto count = static_cast<int>(argv.size());
  for (int flag = 0;
       (flag = getopt_long(count, argv.data(), letters, long_flags.data(), nullptr)) != -1;) {
    if (flag == ':') {
      throw UsageError(fmt::format("`{}` needs a value", argv[optind - 1]));
    }
    if (flag == '?') {
      const bool is_letter = optopt > 0 && optopt < target_flag;
      throw UsageError(fmt::format(
          "there is no flag `{}`{}", is_letter ? fmt::format("-{:c}", optopt) : argv[optind - 1],
          optopt >= '0' && optopt <= '9' ? "; put `--` before a negative macro argument" : ""));
    }
    apply_flag(line, flag, optarg != nullptr ? optarg : "");
  }
  line.macro_arguments.assign(argv.begin() + optind, argv.end());
  check_whole(line);
  return line;
}

std::string_view help_text() {
  return R"(dtq runs DTrace's D language over recorded traces.

Usage: dtq [FLAGS] -n TEXT | -s SCRIPT  [-r TRACE]... [MACRO ARGUMENT]...

  dtq -s count_syscalls -r perf.data
  dtq -n 'syscall::openat:entry { @[copyinstr(arg1)] = count(); }' -r app.strace
  strace -f -ttt -T ./app 2>&1 | dtq -s count_syscalls -r -

Scripts
  -n TEXT          a script; with -f, -m or -P in place of -n, its descriptions end
                   with the function, the module or the provider
  -s SCRIPT        a file, or the name of a bundled script
  -C               run the C preprocessor; with -D NAME[=VALUE], -U NAME, -I FOLDER
  -L FOLDER        load the .d libraries in a folder
  -x NAME[=VALUE]  set an option, as `#pragma D option` does
  -Z               allow descriptions that match no probe
  -w               allow system() and freopen()
  -e               compile, but do not run

Traces
  -r, --read PATH  a perf.data file or an strace log, plain, gzip or zstd; a folder
                   from `strace -ff`; or - for standard input. Several are merged
  --target PID     the value of $target, in place of the recorded command's process
  -l               list the probes, or those that the script matches; -lv with fields

Output
  -q               print only what the script prints
  -F               indent by entry and return
  -o FILE          append to a file
  -h, --help       this text
  -V, --version    the version

Exit status: 0 or the script's exit(n); 1 if the script does not compile or the trace
cannot be read; 2 for a wrong command line.
)";
}

}  // namespace dtq
