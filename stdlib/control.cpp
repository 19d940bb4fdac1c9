#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "runtime/base/error.h"
#include "runtime/base/file_descriptor.h"
#include "runtime/base/subprocess.h"
#include "runtime/engine/machine.h"
#include "runtime/engine/output/formatted_text.h"
#include "stdlib/builtins.h"
#include "stdlib/shell_command.h"

namespace dtq {
namespace {

void exit_run(Machine& machine, const Action& /*action*/, Arguments arguments) {
  machine.request_exit(static_cast<int>(arguments[0]));
}

void fail_assertion(Machine& machine, const Action& action, Arguments arguments) {
  std::string message;
  if (action.format) {
    append_formatted(message, *action.format, action.types, arguments, machine.strings());
    message.erase(message.find_last_not_of('\n') + 1);
  }
  machine.fail_assertion(action, std::move(message));
}

Word cast_doubt(Machine& machine, Arguments arguments) {
  machine.doubt(machine.text(arguments[0]));
  return 0;
}

void change_option(Machine& machine, const Action& /*action*/, Arguments arguments) {
  const std::vector<std::string_view>& ignored = machine.options().ignored;
  const std::size_t ignored_before = ignored.size();
  try {
    set_option(machine.options(), machine.text(arguments[0]),
               arguments.size() > 1 ? machine.text(arguments[1]) : "1", OptionTime::during_run);
  } catch (const Error& error) {
    throw Fault{FaultKind::illegal_operation, 0, error.what()};
  }
  if (ignored.size() > ignored_before) {
    machine.tell(Severity::diagnostic,
                 "dtq: warning: " + describe_ignored(std::span(ignored).last(1)));
  }
}

Word random_number(Machine& machine, Arguments /*arguments*/) {
  return static_cast<Word>(machine.random()() >> 33);
}

void run_command(Machine& machine, const Action& action, Arguments arguments) {
  machine.output().flush();

  // The command writes where the script does. It must not read, since the trace may be coming in.
  const FileDescriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  const int output = machine.output().descriptor();
  try {
    run_subprocess(shell_command(action, arguments, machine.strings()),
                   {nothing.get(), output >= 0 ? output : STDERR_FILENO, STDERR_FILENO});
  } catch (const Error& error) {
    throw Fault{FaultKind::illegal_operation, 0,
                fmt::format("cannot run /bin/sh: {}", error.what())};
  }
}

void send_signal(Machine& machine, const Action& /*action*/, Arguments arguments) {
  machine.output().flush();
  const int signal = arguments.empty() ? SIGSTOP : static_cast<int>(arguments[0]);
  if (kill(machine.frame().row->thread.pid, signal) != 0) {
    throw Fault{FaultKind::illegal_operation, 0,
                fmt::format("cannot send signal {}: {}", signal, std::strerror(errno))};
  }
}

}  // namespace

std::vector<Builtin> control_builtins() {
  return {
      {.name = "exit",
       .parameters = {typed("int", "status")},
       .effect = Effect::exits,
       .perform = exit_run,
       .doc = "Ends the run once this clause is done. `END` still fires."},
      {.name = "assert",
       .parameters = {typed("int", "condition"),
                      optional({Takes::format, "string", "format, ..."})},
       .effect = Effect::asserts,
       .perform = fail_assertion,
       .is_addition = true,
       .doc = "If the condition is false, reports the line, the message, the values compared and "
              "the event. The run goes on, and its exit status is 3."},
      {.name = "doubt",
       .parameters = {typed("string", "reason")},
       .evaluate = cast_doubt,
       .is_addition = true,
       .doc =
           "Says that the trace lacks something which the script needs. The reason is shown as a "
           "warning, and `dtq check` ends with status 4."},
      {.name = "setopt",
       .parameters = {typed("string", "name"), optional(typed("string", "value"))},
       .effect = Effect::manages,
       .perform = change_option,
       .doc = "Changes an option of the output."},
      // The checker works these six out.
      {.name = "recorded",
       .result = "int",
       .parameters = {typed("string", "fact"), optional(typed("string", "probes"))},
       .is_addition = true,
       .doc = "A constant: whether the trace holds a fact for the clause's probes, or for those "
              "described. The fact is `\"timestamp\"`, `\"walltimestamp\"`, `\"memory\"`, "
              "`\"stack\"`, `\"ustack\"`, a field such as `\"cpu\"`, or a description such as "
              "`\"sched:::wakeup\"`. See [what a trace lacks](language.md#what-a-trace-lacks)."},
      {.name = "present",
       .result = "int",
       .parameters = {{Takes::value, "", "field"}},
       .is_addition = true,
       .doc = "Whether this event has a field that only some have, as in `present(args->user)`. "
              "Reading one that it lacks is a fault."},
      {.name = "field_text",
       .result = "string",
       .parameters = {typed("string", "name")},
       .is_addition = true,
       .doc = "`args->NAME`, or `arg0` to `arg9`, as text, whether it is a number or a string; "
              "`\"\"` if this event lacks it. The name is a literal or a parameter."},
      {.name = "is_live",
       .result = "int",
       .is_addition = true,
       .doc = "A constant: 0 on a recording, and otherwise 1."},
      {.name = "require",
       .parameters = {typed("string", "fact"), optional(typed("string", "probes"))},
       .is_addition = true,
       .doc = "Refuses the script, with advice on how to record the fact, if `recorded()` would be "
              "0. This holds under `-Z` too."},
      {.name = "refuse",
       .parameters = {typed("string", "message")},
       .is_addition = true,
       .doc = "Refuses the script when it is compiled, unless a constant condition rules the call "
              "out."},
      {.name = "rand",
       .result = "int",
       .evaluate = random_number,
       .doc = "A pseudo-random number, not negative. Runs with the same `randseed` get the same "
              "ones."},
      {.name = "system",
       .parameters = {{Takes::format, "string", "format, ..."}},
       .effect = Effect::destructive,
       .perform = run_command,
       .doc = "Runs a shell command and waits for it. A string that is not a literal reaches the "
              "shell as one word, or as part of one, and is never taken for its syntax."},
      {.name = "raise",
       .parameters = {typed("int", "signal")},
       .effect = Effect::controls_process,
       .perform = send_signal,
       .doc = "Sends a signal to the process in which the probe fired."},
      {.name = "stop",
       .effect = Effect::controls_process,
       .perform = send_signal,
       .doc = "Sends it `SIGSTOP`."},
  };
}

}  // namespace dtq
