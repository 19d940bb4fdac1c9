#include "runtime/trace/live/captures.h"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/base/word.h"
#include "runtime/trace/model/call_tracepoint.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq::live {
namespace {

using Base = EventValue::Base;

template <typename Item>
void add_new(std::vector<Item>& to, const std::vector<Item>& items) {
  for (const Item& item : items) {
    if (std::ranges::count(to, item) == 0) {
      to.push_back(item);
    }
  }
}

std::optional<EventValue> located(const EventValue& value, const Locate& locate) {
  if (value.base != Base::argument && value.base != Base::field) {
    return value;
  }
  std::optional<EventValue> result = locate(value.base, value.index);
  if (result) {
    Word& last = result->loads.empty() ? result->offset : result->loads.back();
    last = static_cast<Word>(static_cast<std::uint64_t>(last) +
                             static_cast<std::uint64_t>(value.offset));
    result->loads.insert(result->loads.end(), value.loads.begin(), value.loads.end());
  }
  return result;
}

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

// A clause may name the last register of a 32-bit program's call for the sake of such programs. In
// any other, that holds whatever was left there.
std::size_t registers_to_follow(const std::string& call, std::uint32_t number) {
  const auto path = find_named_argument(call, "path");
  const auto narrow_path = find_named_argument(call, "path", {CallConvention::Kind::narrow});
  return number < narrow_calls && path && path->position < narrow_path->position
             ? narrow_path->position
             : max_call_arguments;
}

void request_call(std::uint32_t number, Router& router, const Captures& captures,
                  Request& request) {
  const std::string name = router.calls().name_of(number);
  // These are how the kernel runs probes in a process, and none of the process's doing.
  if (name == "uprobe" || name == "uretprobe") {
    return;
  }
  const auto probe = [&](const char* side) {
    return Probe{{"syscall", "vmlinux", name, side}, &router.rows().context()};
  };
  Wish& entry = request.call_entries[number];
  entry = captures.wish_for(probe("entry"), first_words(registers_to_follow(name, number)));
  request.call_returns[number] = captures.wish_for(probe("return"), locate_result);
  if (const std::optional<std::size_t> path = router.calls().path_argument(number)) {
    if (Wish exec = captures.wish_for("proc", {"exec"})) {
      exec->reads.push_back({{EventValue::Base::argument, *path}, {.offset = PATH_MAX}, true});
      merge(entry, exec);
    }
    merge(request.call_returns[number], captures.wish_for("proc", {"exec-failure"}));
  }
  if (entry) {
    request.call_arguments = std::max(request.call_arguments, count_arguments(*entry));
  }
}

bool reads_arguments(RowWriter& rows, ProbeId probe) {
  return std::ranges::any_of(
      rows.source().catalogue[probe].signature->fields, [&](const Field& field) {
        return field.name.starts_with("args") &&
               (rows.column(field.name, field.type).mask() & rows.filter()[probe].columns) != 0;
      });
}

}  // namespace

Locate first_words(std::size_t count) {
  return [count](Base base, std::size_t index) {
    return base == Base::argument && index < count ? std::optional<EventValue>({base, index})
                                                   : std::nullopt;
  };
}

void merge(Wish& into, const Wish& more) {
  if (!into || !more) {
    into = into ? into : more;
    return;
  }
  into->kernel_stack |= more->kernel_stack;
  into->user_stack |= more->user_stack;
  into->needs_failure &= more->needs_failure;
  add_new(into->saves, more->saves);
  add_new(into->reads, more->reads);
}

Wish Captures::wish_for(const Probe& probe, const Locate& locate) const {
  Wish wish;
  for (const Enabling& enabling : plan_->enablings) {
    if (!may_act(enabling, probe)) {
      continue;
    }
    const auto wants = [&](const char* field) {
      return probe.signature->find(field) != nullptr &&
             (enabling.columns & plan_->string_column(field).mask()) != 0;
    };
    Capture capture = {wants("stack"), wants("ustack")};
    capture.needs_failure =
        enabling.needs_failure && enabling.saves.empty() && probe.name.provider == "syscall";
    for (const SavedValue& save : enabling.saves) {
      capture.saves.push_back({save.slot, located(save.value, locate).value_or(EventValue())});
    }
    for (const MemoryRead& read : enabling.reads) {
      const std::optional<EventValue> address = located(read.address, locate);
      const std::optional<EventValue> size = located(read.size, locate);
      if (address && size) {
        capture.reads.push_back({*address, *size, read.is_string, read.unit, read.most});
      }
    }
    merge(wish, capture);
  }
  return wish;
}

Wish Captures::wish_for(std::span<const ProbeId> probes, const Locate& locate) const {
  Wish wish;
  for (const ProbeId probe : probes) {
    merge(wish, wish_for((*catalogue_)[probe], locate));
  }
  return wish;
}

Wish Captures::wish_for(const char* provider, std::initializer_list<const char*> names) const {
  std::vector<ProbeId> probes;
  for (const char* name : names) {
    if (const std::optional<ProbeId> probe = catalogue_->find({provider, "vmlinux", "", name})) {
      probes.push_back(*probe);
    }
  }
  return wish_for(probes);
}

void request_calls(Router& router, const Captures& captures, Request& request) {
  request.call_entries.resize(call_numbers);
  request.call_returns.resize(call_numbers);
  for (std::size_t index = 0; index < max_call_arguments; ++index) {
    request.call_arguments = router.rows().argument(index) ? index + 1 : request.call_arguments;
  }
  for (std::uint32_t number = 0; number < call_numbers; ++number) {
    request_call(number, router, captures, request);
  }
}

void request_tasks(RowWriter& rows, const Captures& captures, Request& request) {
  const auto capture_for = [&](std::initializer_list<const char*> names) {
    return captures.wish_for("proc", names).value_or(Capture());
  };
  request.forks = capture_for({"create", "lwp-create", "start", "lwp-start"});
  request.execs = capture_for({"exec-success"});
  request.exits = capture_for({"lwp-exit", "exit"});
  request.signals_sent = captures.wish_for("proc", {"signal-send"});
  request.signals_handled = captures.wish_for("proc", {"signal-handle"});
  request.wakeups = captures.wish_for("sched", {"wakeup", "enqueue"});
  request.switches =
      captures.wish_for("sched", {"on-cpu", "off-cpu", "sleep", "preempt", "enqueue", "dequeue"});
  if (rows.column("vtimestamp")) {
    merge(request.switches, Capture());
  }
  const std::optional<ProbeId> off_cpu =
      rows.source().catalogue.find({"sched", "vmlinux", "", "off-cpu"});
  request.next_threads = off_cpu && reads_arguments(rows, *off_cpu);
}

}  // namespace dtq::live
