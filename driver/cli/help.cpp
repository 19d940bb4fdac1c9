#include "driver/cli/help.h"

#include <fmt/core.h>

#include <ranges>

#include "runtime/sources/read_options.h"

namespace dtq {
namespace {

constexpr std::string_view main_text =
    R"(dtq runs DTrace's D language over recorded traces and running processes.

Usage: dtq [FLAGS] -n TEXT | -s SCRIPT  [EVENTS] [MACRO ARGUMENT]...
       dtq record -o FILE [-n TEXT | -s SCRIPT] EVENTS
       dtq info TRACE...
       dtq dump [-n DESCRIPTION] [--format text|json] TRACE...

  dtq -s count_syscalls -c 'make -j4'
  dtq -n 'syscall::openat:entry { @[copyinstr(arg1)] = count(); }' -r app.strace
  strace -f -ttt -T ./app 2>&1 | dtq -s count_syscalls -r -
  dtq record -o run.dtq -c ./app

Scripts
  -n TEXT              a script; with -f, -m or -P in place of -n, its descriptions
                       end with the function, the module or the provider
  -s SCRIPT            a file, or the name of a bundled script
  -C                   run the C preprocessor; with -D NAME[=VALUE], -U NAME, -I FOLDER
  -L FOLDER            load the .d libraries in a folder
  -x NAME[=VALUE]      set an option, as `#pragma D option` does
  -Z                   allow descriptions that match no probe
  -w                   allow system() and freopen()
  -e                   compile, but do not run
  -l                   list the probes, or those that the script matches; -lv with fields

Events
  -c COMMAND           run a command, and trace it and its descendants
  -p PID               trace a process and its descendants
  --all                trace the whole system, as when none of -c, -p and -r is given
  -b SIZE              the size of the kernel's buffer
  -r, --read PATH      a trace in any format that dtq knows, plain, gzip or zstd: a file,
                       a folder, or - for standard input. Several are merged by time
  --clock-offset TIME  move the trace before this flag by a time such as -1.5s
  --shared-pids        an id that is in several traces is one process
  --from TIME          leave out what is earlier: 1.5s or 200ms after the trace's start,
                       or @TIME on its own clock
  --to TIME            end at that time
  --target PID         the value of $target, in place of the command's process

Recording
  -o FILE              the .dtq file, or - for standard output
  --force              replace the file if it exists
  --stacks             without a script: add stacks to system calls, switches and samples
  --samples RATE       without a script: add profile-RATE, such as 997
  --compression LEVEL  zstd's level from 1 to 19, or 0 for none; 3 by default

Output
  -q                   print only what the script prints
  -F                   indent by entry and return
  -o FILE              append to a file
  -h, --help           this text
  -V, --version        the version

Traces that leave something open
)";

constexpr std::string_view closing_text = R"(
Exit status: 0 or the script's exit(n); 1 if the script does not compile or the trace
cannot be read; 2 for a wrong command line.
)";

std::string flag_text(const ReadFlag& flag) {
  constexpr std::size_t margin = 22;
  constexpr std::size_t width = 88;
  std::string text;
  std::string line = fmt::format("  --{} {} ", flag.name, flag.value_name);
  const auto end_line = [&] {
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    line.clear();
  };
  if (line.size() > margin) {
    end_line();
  }
  for (const auto part : std::views::split(flag.doc, ' ')) {
    const std::string word(part.begin(), part.end());
    if (line.size() + word.size() >= width) {
      end_line();
    }
    line.resize(std::max(line.size(), margin), ' ');
    line += ' ' + word;
  }
  end_line();
  return text;
}

}  // namespace

std::string help_text() {
  std::string text(main_text);
  for (const ReadFlag& flag : read_flags()) {
    text += flag_text(flag);
  }
  return text + std::string(closing_text);
}

}  // namespace dtq
