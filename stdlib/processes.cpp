// The ancestors, arguments and directories of processes.
#include <unistd.h>

#include <algorithm>
#include <any>
#include <filesystem>
#include <fstream>

#include "stdlib/library_builtins.h"

namespace dtq {
namespace {

constexpr std::string_view more = "...";

Word current_pid(Machine& machine) {
  return machine.frame().row->thread.pid;
}

void add_argument(ProgramArguments& line, std::string_view argument) {
  line.text += line.count++ == 0 ? "" : " ";
  line.text += argument;
}

void describe_dtq(Process& process) {
  ProgramArguments& line = process.arguments.emplace(ProgramArguments{.is_whole = true});
  std::ifstream file("/proc/self/cmdline");
  for (std::string argument; std::getline(file, argument, '\0');) {
    add_argument(line, argument);
  }
  std::error_code error;
  const std::filesystem::path directory = std::filesystem::current_path(error);
  process.directory = error ? Path() : Path{directory, true};
  process.root = {"/", true};
}

// As copyinstr(), but the start of a name must not pass for the whole of it.
Word copy_name(Machine& machine, Arguments arguments) {
  GuestMemory& memory = machine.memory();
  const std::uint64_t cuts = memory.cut_strings();
  std::string text(memory.text_at(arguments[0], machine.options().longest_string() + 1));
  text += memory.cut_strings() != cuts ? more : "";
  return make_marked_string(machine, std::move(text));
}

Word note_parent(Machine& machine, Arguments arguments) {
  processes_of(machine).parents[arguments[0]] = arguments[1];
  return 0;
}

Word is_progeny(Machine& machine, Arguments arguments) {
  const std::unordered_map<Word, Word>& parents = processes_of(machine).parents;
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

Word fork_process(Machine& machine, Arguments arguments) {
  processes_of(machine).fork(current_pid(machine), arguments[0]);
  return 0;
}

Word exit_process(Machine& machine, Arguments /*arguments*/) {
  processes_of(machine).exit(current_pid(machine));
  return 0;
}

Word execute(Machine& machine, Arguments /*arguments*/) {
  Process& process = current_process(machine);
  process.arguments = process.next_arguments;
  process.descriptors.execute();
  return 0;
}

Word begin_arguments(Machine& machine, Arguments /*arguments*/) {
  current_process(machine).next_arguments.emplace();
  return 0;
}

Word add_next_argument(Machine& machine, Arguments arguments) {
  if (std::optional<ProgramArguments>& line = current_process(machine).next_arguments) {
    add_argument(*line, machine.text(arguments[0]));
  }
  return 1;
}

Word end_arguments(Machine& machine, Arguments /*arguments*/) {
  if (std::optional<ProgramArguments>& line = current_process(machine).next_arguments) {
    line->is_whole = true;
  }
  return 0;
}

Word set_arguments(Machine& machine, Arguments arguments) {
  current_process(machine).arguments = {std::string(machine.text(arguments[0])), arguments[1],
                                        true};
  return 0;
}

const ProgramArguments* arguments_of(Machine& machine, Word pid) {
  const Process* process =
      pid == current_pid(machine) ? &current_process(machine) : processes_of(machine).find(pid);
  return process != nullptr && process->arguments ? &*process->arguments : nullptr;
}

// As `ps` does, this gives the name of a process that has no arguments, such as the kernel's own.
Word command_line(Machine& machine, Arguments arguments) {
  const ProgramArguments* line = arguments_of(machine, arguments[0]);
  if (line == nullptr || line->count == 0) {
    const bool is_known = arguments[0] == 0 || (line != nullptr && line->is_whole);
    if (!is_known && !std::exchange(processes_of(machine).has_told_of_arguments, true)) {
      machine.tell(Severity::note,
                   "the trace does not show the arguments of some processes; their pr_psargs is "
                   "their name");
    }
    return arguments[1];
  }
  return make_marked_string(machine,
                            line->is_whole ? line->text : line->text + ' ' + std::string(more));
}

Word argument_count(Machine& machine, Arguments arguments) {
  const ProgramArguments* line = arguments_of(machine, arguments[0]);
  return line != nullptr && line->is_whole ? line->count : unknown_number;
}

Word directory(Machine& machine, Arguments /*arguments*/) {
  const Path& path = current_process(machine).directory;
  return machine.make_string(path.is_absolute() ? path.text : unknown_name);
}

Word root(Machine& machine, Arguments /*arguments*/) {
  const Path& path = current_process(machine).root;
  return machine.make_string(path.is_absolute() ? path.text : unknown_name);
}

// From the kernel, which resolves symbolic links.
Path physical_path(std::string_view text) {
  return text.starts_with('/') ? Path{std::string(text), true} : Path();
}

Word set_directory(Machine& machine, Arguments arguments) {
  current_process(machine).directory = physical_path(machine.text(arguments[0]));
  return 0;
}

Word set_root(Machine& machine, Arguments arguments) {
  current_process(machine).root = physical_path(machine.text(arguments[0]));
  return 0;
}

// An empty name, with which no call succeeds, is one that the trace does not show.
Word change_directory(Machine& machine, Arguments arguments) {
  Path& path = current_process(machine).directory;
  const std::string_view name = machine.text(arguments[0]);
  path = name.empty() ? Path() : path / name;
  return 0;
}

// Paths are as the process sees them, so its directory has another one afterwards.
Word change_root(Machine& machine, Arguments arguments) {
  Process& process = current_process(machine);
  const std::string_view name = machine.text(arguments[0]);
  const Path inside = name.empty() ? Path() : process.directory / name;
  process.root = inside.is_absolute() ? process.root / inside.text.substr(1) : Path();
  const bool is_there = inside.is_absolute() && inside.text == process.directory.text;
  process.directory = is_there ? Path{"/", true} : Path();
  return 0;
}

}  // namespace

Word make_marked_string(Machine& machine, std::string text) {
  const std::size_t room = machine.options().longest_string();
  if (text.size() > room && room > more.size()) {
    text.replace(room - more.size(), std::string::npos, more);
  }
  return machine.make_string(text);
}

ProcessTable& processes_of(Machine& machine) {
  std::any& state = machine.library_state();
  return state.has_value() ? *std::any_cast<ProcessTable>(&state) : state.emplace<ProcessTable>();
}

Process& current_process(Machine& machine) {
  // In a recording, another process may have had dtq's pid.
  constexpr Word own_key = -2;
  const bool is_dtq = machine.frame().row->thread.slot == 0;
  Process& process = processes_of(machine)[is_dtq ? own_key : current_pid(machine)];
  if (is_dtq && !process.arguments) {
    describe_dtq(process);
  }
  return process;
}

std::vector<Builtin> process_builtins() {
  constexpr Parameter pid = typed("pid_t", "pid");
  constexpr Parameter text = typed("string", "text");
  std::vector<Builtin> table = {
      {.name = "progenyof",
       .result = "int",
       .parameters = {typed("pid_t", "ancestor")},
       .evaluate = is_progeny,
       .doc =
           "Whether the process is `ancestor`, or descends from it by forks that the trace shows."},
      {.name = "__copy_name",
       .result = "string",
       .parameters = {{Takes::address, "uintptr_t", "address"}},
       .effect = Effect::copies_in,
       .evaluate = copy_name,
       .is_addition = true,
       .is_stateless = true},
      hidden("__note_parent", "void", {pid, typed("pid_t", "parent")}, note_parent),
      hidden("__fork_process", "void", {pid}, fork_process),
      hidden("__exit_process", "void", {}, exit_process),
      hidden("__execute", "void", {}, execute),
      hidden("__begin_arguments", "void", {}, begin_arguments),
      hidden("__add_argument", "int", {text}, add_next_argument),
      hidden("__end_arguments", "void", {}, end_arguments),
      hidden("__set_arguments", "void", {text, typed("int", "count")}, set_arguments),
      hidden("__command_line", "string", {pid, typed("string", "name")}, command_line),
      hidden("__argument_count", "int", {pid}, argument_count),
      hidden("__directory", "string", {}, directory),
      hidden("__root", "string", {}, root),
      hidden("__set_directory", "void", {text}, set_directory),
      hidden("__set_root", "void", {text}, set_root),
      hidden("__change_directory", "void", {text}, change_directory),
      hidden("__change_root", "void", {text}, change_root),
  };
  std::ranges::move(file_builtins(), std::back_inserter(table));
  std::ranges::move(link_builtins(), std::back_inserter(table));
  std::ranges::move(passing_builtins(), std::back_inserter(table));
  std::ranges::move(socket_end_builtins(), std::back_inserter(table));
  return table;
}

}  // namespace dtq
