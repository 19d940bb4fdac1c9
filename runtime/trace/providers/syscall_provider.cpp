#include "runtime/trace/providers/syscall_provider.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "runtime/base/input/cursor.h"
#include "runtime/trace/arch/host.h"
#include "runtime/trace/model/call_tracepoint.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/probe_filter.h"

namespace dtq {
namespace {

constexpr std::uint32_t no_number = (-1 - least_far_call) | far_call;

// Each number becomes a probe, and a program may try any number that it likes.
constexpr std::size_t max_far_calls = 2048;

std::optional<std::string_view> string_at(const Event& event, std::size_t argument) {
  std::optional<std::string_view> text;
  event.for_each_part([&](const Part& part) {
    if (part.kind == memory_part && static_cast<Word>(part.address) == event.word(argument) &&
        part.bytes.find('\0') != std::string_view::npos) {
      text = until_nul(part.bytes);
    }
  });
  return text;
}

bool is_narrow_call(std::uint32_t number) {
  return number >= narrow_calls && number < call_numbers;
}

// The machine whose programs a 64-bit one also runs.
std::optional<std::string> narrow_machine(std::string_view machine) {
  if (machine == "x86_64") {
    return "i686";
  }
  return machine == "aarch64" ? std::optional("arm") : std::nullopt;
}

ProbeName name_of_probe(const std::string& call, bool is_return) {
  return {"syscall", "vmlinux", call, is_return ? "return" : "entry"};
}

void include(Want& want, const Want& more) {
  if (more.is_wanted) {
    want.is_wanted = true;
    want.is_plain &= more.is_plain;
    want.stacks |= more.stacks;
    want.words |= more.words;
  }
}

Word result_of(const Event& event, std::uint32_t number) {
  return is_narrow_call(number) ? narrow_result(event.word(0)) : event.word(0);
}

}  // namespace

SyscallProvider::SyscallProvider(RowWriter& rows, Contents& contents, TaskProbes& tasks)
    : rows_(&rows),
      contents_(&contents),
      tasks_(&tasks),
      signature_(rows.add_signature()),
      errno_(&rows.column("errno")),
      is_narrow_(&rows.column(narrow_call_field)) {}

// raw_syscalls tells every call. A call's own tracepoint adds nothing to that, unless it has
// strings.
void SyscallProvider::choose_tracepoints() {
  Calls& calls = contents_->calls;
  for (EventType& type : contents_->types) {
    type.call = type.feeds_providers ? CallTracepoint::recognise(type.format) : std::nullopt;
    if (type.call && type.call->call_name().empty()) {
      calls.numbered[type.call->is_return()] = true;
      calls.is_narrow = type.call->is_narrow();
    }
  }
  Calls::Sides named = {};
  for (EventType& type : contents_->types) {
    if (!type.call || type.call->call_name().empty()) {
      continue;
    }
    const bool is_return = type.call->is_return();
    if (calls.numbered[is_return] && !type.call->has_memory()) {
      type.call.reset();
      continue;
    }
    named[is_return] = true;
    calls.has_memory |= type.call->has_memory();
    type.call->set_number(calls.name(type.call->call_name(), {!is_return, is_return}));
  }
  // Such a trace does not tell a call that was never made from one that was not traced. A script
  // may name either, and is then told that its probe never fired.
  if (contents_->is_learned && named != Calls::Sides() && calls.numbered == Calls::Sides()) {
    for (const std::string& name : SyscallTable::usual_names()) {
      calls.name(name, named);
    }
  }
  caught_up_ = 0;
}

SyscallProvider::Call SyscallProvider::make_call(std::string name,
                                                 CallConvention::Kind kind) const {
  Call call = {.arguments = {name, {kind, contents_->info.architecture}},
               .is_narrow = kind == CallConvention::Kind::narrow};
  const bool is_exec = name == "execve" || name == "execveat";
  if (const auto path = is_exec ? find_named_argument(name, "path") : std::nullopt;
      path && contents_->tasks.exec_failures) {
    call.path_argument = path->position;
  }
  // These replace the registers in which the kernel keeps the number for its tracepoints.
  call.loses_number = !contents_->tasks.exec_failures &&
                      (is_exec || name.ends_with("sigreturn") || name == "syscall_-1");
  call.name = std::move(name);
  return call;
}

void SyscallProvider::name_call(std::uint32_t number, std::string name) {
  using enum CallConvention::Kind;
  const bool is_narrow = is_narrow_call(number) || contents_->calls.is_narrow;
  const CallConvention::Kind by_number = is_narrow ? narrow : native;
  calls_[number] = make_call(std::move(name), number < call_numbers ? by_number : logged);
}

void SyscallProvider::number_calls(const std::string& machine, std::uint32_t first_number) {
  const std::optional<SyscallTable> table =
      machine.empty() ? SyscallTable::for_host() : SyscallTable::for_machine(machine);
  for (const auto& [number, name] : table ? table->calls() : std::vector<SyscallTable::Call>()) {
    if (number >= 0 && number < unknown_call) {
      name_call(first_number + number, name);
    } else if (first_number == 0) {
      far_numbers_[(number - least_far_call) | far_call] =
          contents_->calls.name(name, contents_->calls.numbered);
    }
  }
  if (first_number == 0) {
    table_ = table;
  }
}

// Most scripts are written on x86. One that names a call which this machine lacks still runs.
void SyscallProvider::name_absent_calls() {
  const std::string& machine = contents_->info.architecture;
  if (!table_ || machine.empty() || machine == "x86_64" || machine.ends_with("86")) {
    return;
  }
  std::set<std::string_view> present;
  for (const Call& call : calls_) {
    present.insert(call.name);
  }
  for (const std::string& name : SyscallTable::usual_names()) {
    if (!present.contains(name)) {
      contents_->calls.name(name, contents_->calls.numbered);
    }
  }
}

void SyscallProvider::catch_up() {
  Calls& calls = contents_->calls;
  const bool has_numbers = calls.numbered != Calls::Sides();
  if (!has_numbers && calls.named.empty()) {
    return;
  }
  calls_.resize(std::max<std::size_t>(calls_.size(), call_numbers));
  if (has_numbers && !table_) {
    // Without an architecture, flags have x86-64's values. They must go with the calls' numbers.
    is_machine_assumed_ = contents_->info.architecture.empty();
    if (is_machine_assumed_ && host::is_arm64) {
      contents_->info.architecture = host::machine;
    }
    number_calls(contents_->info.architecture, 0);
    if (signature_->find(narrow_call_field) == nullptr) {
      signature_->fields.push_back({narrow_call_field});
    }
    // A live back end marks the calls of 32-bit programs.
    has_narrow_names_ = contents_->info.is_live;
    if (has_narrow_names_) {
      number_calls(host::narrow_machine, narrow_calls);
    } else {
      find_narrow_twins();
    }
    name_absent_calls();
  }
  signature_->has_memory |= calls.has_memory;
  calls_.resize(call_numbers + calls.named.size());
  calls.wants.resize(2 * calls_.size());
  for (; caught_up_ < calls_.size(); ++caught_up_) {
    const Calls::Named* named =
        caught_up_ < call_numbers ? nullptr : &calls.named[caught_up_ - call_numbers];
    if (named != nullptr && calls_[caught_up_].name.empty()) {
      name_call(caught_up_, named->name);
    }
    for (const bool is_return : {false, true}) {
      if (!calls_[caught_up_].name.empty() &&
          (named != nullptr ? named->sides : calls.numbered)[is_return]) {
        offer(caught_up_, is_return);
        plan(caught_up_, is_return);
      }
    }
  }
}

void SyscallProvider::offer(std::uint32_t number, bool is_return) {
  Call& call = calls_[number];
  const Calls& calls = contents_->calls;
  // A 64-bit kernel fires no call's own tracepoint for a 32-bit program.
  const auto own = number < narrow_calls ? calls.numbers.find(call.name) : calls.numbers.end();
  call.is_shadowed[is_return] = own != calls.numbers.end() &&
                                std::ranges::any_of(contents_->types, [&](const EventType& type) {
                                  return type.call && type.call->is_return() == is_return &&
                                         type.call->call_name() == call.name;
                                });
  Side& side = call.sides[is_return];
  if (side.probe == 0) {
    side.probe = rows_->offer(name_of_probe(call.name, is_return), signature_);
  }
  side.is_ordinary = !call.loses_number && !call.path_argument && !call.is_shadowed[is_return];
}

Want SyscallProvider::want_of(const Call& call, const ProbeFilter::Wanted& wanted,
                              bool is_return) const {
  Want want = {
      .is_wanted = (wanted.is_enabled && !call.is_shadowed[is_return]) || call.loses_number,
      .is_used = wanted.is_enabled,
      .is_plain = !call.loses_number,
      .memory = wanted.memory,
      .stacks = (wanted.columns & rows_->stack_columns()) != 0,
      .words = 0};
  for (std::size_t index = 0; index < max_call_arguments; ++index) {
    want.words |= (wanted.columns & rows_->argument(index).mask()) != 0 ? 1U << index : 0;
    want.numeric_words |=
        (wanted.numeric_columns & rows_->argument(index).mask()) != 0 ? 1U << index : 0;
  }
  if (is_return) {
    want.words = (wanted.columns & errno_->mask()) != 0 ? 3 : (want.words != 0 ? 1 : 0);
  }
  if (call.path_argument) {
    want.is_wanted = want.stacks = true;
    want.memory |= !is_return;
    want.words |= is_return ? 3 : 1U << *call.path_argument;
  }
  return want;
}

void SyscallProvider::plan(std::uint32_t number, bool is_return) {
  if (!rows_->is_started()) {
    return;
  }
  const Call& call = calls_[number];
  const ProbeFilter::Wanted wanted = rows_->filter()[call.sides[is_return].probe];
  Want& want = contents_->calls.wants[Calls::index_of(number, is_return)];
  want = want_of(call, wanted, is_return);
  if (number < call_numbers) {
    bare_probes_[number][is_return] =
        wanted.is_enabled && call.sides[is_return].is_ordinary ? call.sides[is_return].probe : 0;
  }
  if (const auto twin = narrow_twins_.find(number); twin != narrow_twins_.end()) {
    const Probe probe = {name_of_probe(twin->second, is_return), signature_};
    const Call other = make_call(twin->second, CallConvention::Kind::narrow);
    include(want, want_of(other, rows_->filter().wanted_of(probe), is_return));
  }
}

// Only a process's mappings show that it has 32 bits, and they may lie later in the file than its
// calls. So a reader must keep a call that is wanted by either of its number's meanings.
void SyscallProvider::find_narrow_twins() {
  const std::optional<std::string> machine = narrow_machine(contents_->info.architecture);
  const std::optional<SyscallTable> table =
      machine && contents_->has_mappings ? SyscallTable::for_machine(*machine) : std::nullopt;
  for (const auto& [number, name] : table ? table->calls() : std::vector<SyscallTable::Call>()) {
    if (number < unknown_call) {
      narrow_twins_[number] = name;
    }
  }
}

void SyscallProvider::explain() const {
  const std::string& machine = contents_->info.architecture;
  if (contents_->calls.numbered == Calls::Sides() || !rows_->enables("syscall")) {
    return;
  }
  if (!table_) {
    rows_->notice(Notice::remark("calls-by-number",
                                 "the system calls of {} are known only by number", machine));
  } else if (is_machine_assumed_) {
    rows_->notice(
        Notice::remark("no-architecture",
                       "its architecture is unknown, so system calls are named as on this "
                       "machine; --arch gives another"));
  }
}

std::string SyscallProvider::name_of(std::uint32_t number) const {
  const std::uint32_t own = number % narrow_calls;
  if (calls_[number].name.empty()) {
    return own == unknown_call ? "syscall_unknown" : fmt::format("syscall_{}", own);
  }
  return calls_[number].name;
}

void SyscallProvider::count(std::uint32_t index, std::uint64_t times) {
  const Call& call = calls_[index / 2];
  if (!call.is_shadowed[index % 2]) {
    rows_->filter().occurs(call.sides[index % 2].probe, times);
  }
}

void SyscallProvider::fire_bare(Stretch& stretch, const Thread& thread) {
  ProbeFilter::Wanted* const counts = rows_->filter().all().data();
  Stretch rest = stretch;
  const auto task = std::bit_cast<std::uint64_t>(Event(rest.next).header.task());
  ProbeId probe = bare_probe(Event(rest.next).header);
  rows_->batch().append_while(thread, [&](Row& row) {
    ++counts[probe].occurrences;
    row.probe = probe;
    row.time = Event(rest.next).header.time;
    rest.taken = std::exchange(rest.next, rest.next + sizeof(EventHeader));
    return rest.has_more() &&
           std::bit_cast<std::uint64_t>(Event(rest.next).header.task()) == task &&
           (probe = bare_probe(Event(rest.next).header)) != 0;
  });
  stretch = rest;
}

// Where the call is in `calls_`. One that has no name is called "syscall_N".
std::uint32_t SyscallProvider::place_of(std::uint32_t number, bool is_narrow) {
  if (number >= far_call) {
    if (!far_numbers_.contains(number)) {
      const bool has_room = far_numbers_.size() < max_far_calls || number == no_number;
      const Word signed_number = (number - far_call) + least_far_call;
      const std::uint32_t place = contents_->calls.name(
          has_room ? fmt::format("syscall_{}", signed_number) : "syscall_unknown", {});
      catch_up();
      return has_room ? far_numbers_[number] = place : place;
    }
    return far_numbers_[number];
  }
  const std::optional<std::string> machine =
      is_narrow ? narrow_machine(contents_->info.architecture) : std::nullopt;
  if (machine && number < narrow_calls) {
    if (!std::exchange(has_narrow_names_, true)) {
      number_calls(*machine, narrow_calls);
    }
    number += narrow_calls;
  }
  if (calls_[number].name.empty()) {
    name_call(number, name_of(number));
  }
  return number;
}

// rt_sigreturn, and on some architectures execve, returns with the number -1. On x86, an execveat
// that succeeds returns with that of execve.
std::uint32_t SyscallProvider::recall_number(const Moment& moment, std::uint32_t number,
                                             bool is_return) {
  const bool is_lost = calls_[number].name == "syscall_-1";
  if (!is_return && calls_[number].loses_number) {
    entered_[moment.thread.tid] = number;
    // Whichever thread executes a program returns as the process's first.
    if (calls_[number].name == "execveat") {
      entered_[moment.thread.pid] = number;
    }
  }
  if (!is_return || !(is_lost || calls_[number].loses_number)) {
    return number;
  }
  if (const auto found = entered_.find(moment.thread.tid); found != entered_.end()) {
    const std::uint32_t entered = found->second;
    entered_.erase(found);
    return is_lost || calls_[entered].name == "execveat" ? entered : number;
  }
  const auto sigreturn = std::ranges::find(calls_, "rt_sigreturn", &Call::name);
  return is_lost && sigreturn != calls_.end() ? sigreturn - calls_.begin() : number;
}

void SyscallProvider::fire_unusual(const Event& event, const Moment& moment, bool is_narrow) {
  const bool is_return = event.header.kind == call_return;
  const std::uint32_t number =
      recall_number(moment, place_of(event.header.number, is_narrow), is_return);
  if (calls_[number].sides[is_return].probe == 0) {
    offer(number, is_return);
  }
  const Call& call = calls_[number];
  if (call.path_argument && is_return && error_of(event, number) != 0) {
    tasks_->fire(TaskProbe::exec_failure, moment, {.number = error_of(event, number)});
  }
  if (!call.is_shadowed[is_return] && rows_->fire(call.sides[is_return].probe, moment)) {
    set_values(event, number);
  }
  if (call.path_argument && !is_return) {
    tasks_->fire(TaskProbe::exec, moment, {.text = string_at(event, *call.path_argument)});
  }
}

std::optional<Word> SyscallProvider::error_of(const Event& event, std::uint32_t number) const {
  if (event.header.words > 1) {
    return event.find_word(1);
  }
  const Word result = result_of(event, number);
  return result < 0 && result >= -max_errno ? -result : 0;
}

// As in DTrace, at the return arg0 and arg1 are both what the C library would give.
void SyscallProvider::set_values(const Event& event, std::uint32_t number) {
  if (event.header.kind == call_return) {
    const std::optional<Word> error = error_of(event, number);
    const Word result = result_of(event, number);
    rows_->set_argument(0, error != 0 ? -1 : result);
    rows_->set_argument(1, error != 0 ? -1 : result);
    rows_->set(*errno_, error);
    return;
  }
  if (*is_narrow_ && calls_[number].is_narrow) {
    rows_->set(*is_narrow_, 1);
  }
  for (std::size_t index = 0; index < std::min<std::size_t>(event.header.words, max_call_arguments);
       ++index) {
    if (rows_->argument(index)) {
      const std::optional<Word> bits = event.find_word(index);
      rows_->set_argument(index, bits ? calls_[number].arguments.value(index, *bits) : bits);
    }
  }
}

}  // namespace dtq
