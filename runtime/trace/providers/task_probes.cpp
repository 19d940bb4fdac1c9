#include "runtime/trace/providers/task_probes.h"

#include <fmt/format.h>

#include <string>

#include "runtime/abi/batch.h"
#include "runtime/abi/catalogue.h"

namespace dtq {
namespace {

// In the order of TaskProbe. Each argument is a letter of `members`; a `-` is one without a type.
struct Definition {
  const char* provider;
  const char* name;
  std::string_view arguments;
  bool TaskFacts::* fact;
  bool needs_switches_in = false;
};

constexpr auto definitions = std::to_array<Definition>({
    {"proc", "create", "p", &TaskFacts::forks},
    {"proc", "lwp-create", "tp", &TaskFacts::forks},
    {"proc", "start", "", &TaskFacts::forks},
    {"proc", "lwp-start", "", &TaskFacts::forks},
    {"proc", "exec", "s", &TaskFacts::exec_paths},
    {"proc", "exec-success", "", &TaskFacts::execs},
    {"proc", "exec-failure", "i", &TaskFacts::exec_failures},
    {"proc", "lwp-exit", "", &TaskFacts::exits},
    {"proc", "exit", "i", &TaskFacts::exits},
    {"proc", "signal-send", "tpi", &TaskFacts::signals_sent},
    {"proc", "signal-handle", "ig-", &TaskFacts::signals_handled},
    {"sched", "off-cpu", "tp", &TaskFacts::switches_out},
    {"sched", "sleep", "", &TaskFacts::switches_out},
    {"sched", "preempt", "", &TaskFacts::switches_out},
    {"sched", "on-cpu", "", &TaskFacts::switches_in},
    {"sched", "wakeup", "tp", &TaskFacts::wakeups},
    {"sched", "enqueue", "tpc", &TaskFacts::wakeups, true},
    {"sched", "dequeue", "tpc", &TaskFacts::wakeups, true},
});

// One of the two functions is set.
struct Member {
  char letter;
  const char* type;
  const char* name;
  std::optional<Word> (*integer)(const TaskArguments&) = nullptr;
  std::optional<std::string_view> (*text)(const TaskArguments&) = nullptr;
};

std::optional<Word> number(const TaskArguments& given) {
  return given.number;
}

template <auto member>
std::optional<Word> of_subject(const TaskArguments& given) {
  return given.subject ? std::optional<Word>(*given.subject.*member) : std::nullopt;
}

// stdlib/signals.d has the other members of siginfo_t.
constexpr auto members = std::to_array<Member>({
    {'i', "int", "", number},
    {'s', "string", "", nullptr, [](const TaskArguments& given) { return given.text; }},
    {'t', "lwpsinfo_t *", "->pr_lwpid", of_subject<&Subject::tid>},
    {'t', "lwpsinfo_t *", "->pr_pri", of_subject<&Subject::priority>},
    {'p', "psinfo_t *", "->pr_pid", of_subject<&Subject::pid>},
    {'p', "psinfo_t *", "->pr_ppid", of_subject<&Subject::ppid>},
    {'p', "psinfo_t *", "->pr_fname", nullptr,
     [](const TaskArguments& given) { return given.subject ? given.subject->name : std::nullopt; }},
    {'g', "siginfo_t *", "->si_signo", number},
    {'c', "cpuinfo_t *", "->cpu_id", number},
});

}  // namespace

void TaskProbes::offer(const TaskFacts& facts) {
  for (std::size_t index = 0; index < definitions.size(); ++index) {
    const auto& [provider, name, letters, fact, needs_switches_in] = definitions[index];
    Offered& offered = offered_[index];
    if (offered.id || !(facts.*fact) || (needs_switches_in && !facts.switches_in)) {
      continue;
    }
    Signature own = {.has_memory = letters == "s"};
    for (std::size_t argument = 0; argument < letters.size(); ++argument) {
      for (const Member& member : members) {
        if (member.letter == letters[argument]) {
          own.argument_types.resize(argument + 1, member.type);
          const Field& field = own.fields.emplace_back(
              fmt::format("args[{}]{}", argument, member.name),
              member.text != nullptr ? FieldType::string : FieldType::int64);
          offered.bindings.emplace_back(argument, &member - members.data(),
                                        &rows_->column(field.name, field.type));
        }
      }
    }
    offered.id = rows_->offer({provider, "vmlinux", "", name}, rows_->add_signature(own));
  }
}

void TaskProbes::fire(TaskProbe probe, const Moment& moment, const TaskArguments& arguments) {
  const Offered& offered = offered_[static_cast<std::size_t>(probe)];
  if (!offered.id || !rows_->fire(*offered.id, moment)) {
    return;
  }
  // The argN of a structure would be a kernel address.
  const std::string_view letters = definitions[static_cast<std::size_t>(probe)].arguments;
  for (std::size_t argument = 0; argument < letters.size(); ++argument) {
    rows_->set_argument(argument, letters[argument] == 'i' ? arguments.number : std::nullopt);
  }
  if (arguments.text) {
    set_raw_text(0, *arguments.text);
  }
  for (const auto& [argument, index, column] : offered.bindings) {
    if (*column && members[index].text != nullptr) {
      rows_->set_string(*column, members[index].text(arguments));
    } else if (*column) {
      rows_->set(*column, members[index].integer(arguments));
    }
  }
}

// argN becomes an address at which copyinstr() finds the text.
void TaskProbes::set_raw_text(std::size_t argument, std::string_view text) {
  if (rows_->argument(argument)) {
    // Counting down keeps these apart from the stand-ins that readers make.
    const std::uint64_t address = stand_in_address(~texts_set_++);
    rows_->set_argument(argument, address);
    rows_->batch().add_memory(address, std::string(text) + '\0');
  }
}

}  // namespace dtq
