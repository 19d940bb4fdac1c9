#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "runtime/abi/error.h"
#include "runtime/engine/machine.h"
#include "runtime/output/formatted_text.h"
#include "stdlib/builtins.h"

namespace dtq {
namespace {

void exit_run(Machine& machine, const Action& /*action*/, Arguments arguments) {
  machine.request_exit(static_cast<int>(arguments[0]));
}

void change_option(Machine& machine, const Action& /*action*/, Arguments arguments) {
  try {
    set_option(machine.options(), machine.text(arguments[0]),
               arguments.size() > 1 ? machine.text(arguments[1]) : "1", OptionTime::during_run);
  } catch (const Error& error) {
    throw Fault{FaultKind::illegal_operation, 0, error.what()};
  }
}

Word random_number(Machine& machine, Arguments /*arguments*/) {
  return static_cast<Word>(machine.random()() >> 33);
}

void run_command(Machine& machine, const Action& action, Arguments arguments) {
  std::array<std::string, 3> words = {"sh", "-c", ""};
  append_formatted(words[2], *action.format, action.types, arguments, machine.strings());
  const std::array<char*, 4> argv = {words[0].data(), words[1].data(), words[2].data(), nullptr};
  machine.output().flush();

  // The command writes where the script does. It must not read, since the trace may be coming in.
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, machine.output().descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", 0, 0);
  pid_t child = 0;
  const int error = posix_spawn(&child, "/bin/sh", &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw Fault{FaultKind::illegal_operation, 0,
                fmt::format("cannot run /bin/sh: {}", std::strerror(error))};
  }
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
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

Word note_child(Machine& machine, Arguments arguments) {
  machine.parents()[arguments[0]] = machine.frame().row->thread.pid;
  return 0;
}

Word is_progeny(Machine& machine, Arguments arguments) {
  std::unordered_map<Word, Word>& parents = machine.parents();
  const ThreadIdentity& thread = machine.frame().row->thread;
  if (thread.slot == 0) {
    return arguments[0] == thread.pid || arguments[0] == getppid() || arguments[0] == 1 ? 1 : 0;
  }
  // A reused pid can make a circle, hence the count.
  Word process = thread.pid;
  for (std::size_t steps = 0; process != arguments[0]; ++steps) {
    const auto parent = parents.find(process);
    if (parent == parents.end() || steps > parents.size()) {
      return 0;
    }
    process = parent->second;
  }
  return 1;
}

}  // namespace

std::vector<Builtin> control_builtins() {
  return {
      {.name = "exit",
       .parameters = {typed("int", "status")},
       .effect = Effect::exits,
       .perform = exit_run,
       .doc = "Ends the run once this clause is done. `END` still fires."},
      {.name = "setopt",
       .parameters = {typed("string", "name"), optional(typed("string", "value"))},
       .effect = Effect::manages,
       .perform = change_option,
       .doc = "Changes an option of the output."},
      // The checker works this one out.
      {.name = "recorded",
       .result = "int",
       .parameters = {typed("string", "fact")},
       .is_addition = true,
       .doc = "Whether the trace holds a fact for all of the clause's probes: `\"timestamp\"`, "
              "`\"walltimestamp\"`, `\"memory\"`, `\"stack\"`, `\"ustack\"`, or a field such as "
              "`\"cpu\"`. It is a constant, and what it guards with `if`, `?:`, `&&` or a "
              "predicate is not refused for lack of the fact."},
      {.name = "progenyof",
       .result = "int",
       .parameters = {typed("pid_t", "ancestor")},
       .evaluate = is_progeny,
       .doc =
           "Whether the process is `ancestor`, or descends from it by forks that the trace shows."},
      // For progeny.d.
      {.name = "__note_child",
       .parameters = {typed("pid_t", "child")},
       .evaluate = note_child,
       .is_addition = true},
      {.name = "rand",
       .result = "int",
       .evaluate = random_number,
       .doc = "A pseudo-random number, not negative. Runs with the same `randseed` get the same "
              "ones."},
      {.name = "system",
       .parameters = {{Takes::format, "string", "format, ..."}},
       .effect = Effect::destructive,
       .perform = run_command,
       .doc =
           "Runs a shell command and waits for it. Text from a trace is not quoted for the shell."},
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
