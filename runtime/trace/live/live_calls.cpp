#include "runtime/trace/live/live_calls.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <climits>

#include "runtime/trace/arch/syscall_table.h"

namespace dtq::live {
namespace {

// As in DTrace, arg0 and arg1 are both the result.
std::optional<EventValue> locate_result(EventValue::Base base, std::size_t index) {
  return first_words(1)(base, index == 1 ? 0 : index);
}

std::size_t count_arguments(const Capture& capture) {
  std::size_t count = 0;
  const auto note = [&](const EventValue& value) {
    count = value.base == EventValue::Base::argument ? std::max(count, value.index + 1) : count;
  };
  for (const SavedValue& save : capture.saves) {
    note(save.value);
  }
  for (const MemoryRead& read : capture.reads) {
    note(read.address);
    note(read.size);
  }
  return count;
}

}  // namespace

LiveCalls::LiveCalls(Catalogue& catalogue, const Signature& context, TaskTracker& tracker)
    : context_(&context), provider_(catalogue, context), tracker_(&tracker), calls_(call_numbers) {
  for (std::size_t number = 0; number < calls_.size(); ++number) {
    const std::size_t own_number = number % narrow_calls;
    calls_[number].name =
        own_number == unknown_call ? "syscall_unknown" : fmt::format("syscall_{}", own_number);
  }
  utsname system = {};
  uname(&system);
  name_calls(system.machine, 0);
  if (std::string_view(system.machine) == "x86_64") {
    name_calls("i686", narrow_calls);
  }
}

void LiveCalls::name_calls(std::string_view machine, std::size_t first_number) {
  const SyscallTable table = SyscallTable::for_machine(machine).value_or(SyscallTable::for_host());
  for (const auto& [number, name] : table.calls()) {
    if (number >= unknown_call) {
      continue;
    }
    Call& call = calls_[first_number + number];
    call = {name, provider_.offer(name), std::nullopt, CallArguments(name, first_number != 0)};
    if (name == "execve" || name == "execveat") {
      call.path_argument = name == "execve" ? 0 : 1;
    }
  }
}

void LiveCalls::start(ProbeFilter& filter, const Captures& captures, Request& request) {
  provider_.start(filter);
  request.call_entries.resize(call_numbers);
  request.call_returns.resize(call_numbers);
  for (int index = 0; index < SyscallProvider::max_arguments; ++index) {
    if (const Column column = provider_.argument_column(index)) {
      arguments_.emplace_back(index, column);
      request.call_arguments = index + 1;
    }
  }
  for (std::size_t number = 0; number < calls_.size(); ++number) {
    request_call(number, captures, request);
  }
}

void LiveCalls::request_call(std::size_t number, const Captures& captures, Request& request) const {
  const Call& call = calls_[number];
  // These are how the kernel runs probes in a process, and none of the process's doing.
  if (call.name == "uprobe" || call.name == "uretprobe") {
    return;
  }
  const auto probe = [&](const char* name) {
    return Probe{{"syscall", "vmlinux", call.name, name}, context_};
  };
  Wish& entry = request.call_entries[number];
  entry = captures.wish_for(probe("entry"), first_words(SyscallProvider::max_arguments));
  request.call_returns[number] = captures.wish_for(probe("return"), locate_result);

  if (call.path_argument) {
    if (Wish exec = captures.wish_for("proc", {"exec"})) {
      exec->reads.push_back(
          {{EventValue::Base::argument, *call.path_argument}, {.offset = PATH_MAX}, true});
      merge(entry, exec);
    }
    merge(request.call_returns[number], captures.wish_for("proc", {"exec-failure"}));
  }
  if (entry) {
    request.call_arguments = std::max(request.call_arguments, count_arguments(*entry));
  }
}

std::optional<std::string_view> LiveCalls::string_at(const Event& event, std::size_t argument) {
  std::optional<std::string_view> text;
  event.for_each_part([&](const Part& part) {
    const std::size_t end = part.bytes.find('\0');
    if (part.kind == memory_part && static_cast<Word>(part.address) == event.word(argument) &&
        end != std::string_view::npos) {
      text = part.bytes.substr(0, end);
    }
  });
  return text;
}

std::optional<std::size_t> LiveCalls::argument_vector_of(const Event& event) const {
  if (event.header.kind != call_entry || !calls_[event.header.number].path_argument) {
    return std::nullopt;
  }
  return *calls_[event.header.number].path_argument + 1;
}

}  // namespace dtq::live
