#include "runtime/trace/formats/strace/call_probes.h"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "runtime/trace/formats/strace/pointees.h"
#include "runtime/trace/formats/strace/structures.h"

namespace dtq::strace {
namespace {

constexpr std::size_t max_arguments = SyscallProvider::max_arguments;

// The same on entry and on return, so that a pointer kept from one can be read at the other.
std::uint64_t address_of(const CallText& text, std::size_t index) {
  return stand_in_address((text.serial * max_arguments) + index);
}

bool points_to_int(std::string_view call) {
  return call.starts_with("accept") || call == "getsockname" || call == "getpeername" ||
         call == "recvfrom" || call == "clone";
}

bool has_bit(unsigned bits, std::size_t index) {
  return ((bits >> index) & 1) != 0;
}

}  // namespace

CallProbes::CallProbes(const CallTable& calls, std::string input, StackColumn& stacks,
                       const SourceContext& context)
    : calls_(&calls),
      input_(std::move(input)),
      report_(&context.report),
      stacks_(&stacks),
      provider_(context.catalogue, {.fields = stacks.context().fields, .has_memory = true}) {
  offer_new_calls();
}

void CallProbes::start(ProbeFilter& filter) {
  filter_ = &filter;
  circumstances_ = stacks_->if_wanted();
  provider_.start(filter);
}

void CallProbes::offer_new_calls() {
  while (needs_.size() < calls_->size()) {
    needs_.push_back({.probes = provider_.offer((*calls_)[needs_.size()].name)});
  }
}

void CallProbes::catch_up() {
  offer_new_calls();
  for (; planned_ < needs_.size(); ++planned_) {
    Needs& wanted = needs_[planned_];
    const ProbeFilter::Wanted entry = (*filter_)[wanted.probes.entry];
    const ProbeFilter::Wanted exit = (*filter_)[wanted.probes.exit];
    for (int i = 0; i < SyscallProvider::max_arguments; ++i) {
      if ((entry.columns & provider_.argument_column(i).mask()) != 0) {
        wanted.arguments |= 1U << i;
      }
    }
    if (wanted.arguments != 0) {
      wanted.widths = CallArguments((*calls_)[planned_].name, false);
    }
    wanted.numeric_columns = entry.numeric_columns;
    wanted.memory_on_entry = entry.memory;
    wanted.memory_on_return = exit.memory;
    wanted.error = (exit.columns & provider_.errno_column().mask()) != 0;
    wanted.is_return_enabled = exit.is_enabled;
  }
}

bool CallProbes::lacks_arguments(const Call& call, const CallText& text) {
  const unsigned wanted = needs(call).arguments;
  if (wanted == 0) {
    return false;
  }
  const Arguments arguments =
      split_arguments(call.role, text.arguments, false, std::bit_width(wanted));
  for (std::size_t i = 0; i < max_arguments; ++i) {
    if (has_bit(wanted, i) && arguments[i].kind != Argument::Kind::number &&
        arguments[i].text.empty()) {
      return true;
    }
  }
  return false;
}

void CallProbes::set_arguments(const Event& event, const Needs& wanted, Batch& batch) {
  const CallText& text = *event.text;
  const std::size_t count =
      wanted.memory_on_entry ? max_arguments : std::bit_width(wanted.arguments);
  const Arguments arguments =
      split_arguments(event.call->role, text.arguments, text.is_complete, count);
  for (std::size_t i = 0; i < count; ++i) {
    const Column column = provider_.argument_column(static_cast<int>(i));
    if (!has_bit(wanted.arguments, i)) {
      continue;
    }
    if (arguments[i].kind == Argument::Kind::pointer) {
      set_stand_in(column, event, i, batch);
    } else if (const std::optional<Word> value = arguments[i].number()) {
      batch.set(column, wanted.widths.value(i, *value));
    } else {
      batch.set_missing(column);
    }
  }
  if (wanted.memory_on_entry) {
    add_memory(*event.call, arguments, text, false, batch);
  }
}

void CallProbes::set_stand_in(Column column, const Event& event, std::size_t index, Batch& batch) {
  batch.set(column, static_cast<Word>(address_of(*event.text, index)));
  if (!has_told_of_stand_ins_ && (needs(*event.call).numeric_columns & column.mask()) != 0) {
    has_told_of_stand_ins_ = true;
    report_->add_notice(Notice::remark(
        "made-up-addresses",
        "{}: the log shows what arg{} of {} points to but not the address, so the script got a "
        "made-up one; record with `strace -e raw={}` for the real one",
        input_, index, event.call->name, event.call->name));
  }
}

void CallProbes::add_memory(const Call& call, const Arguments& arguments, const CallText& text,
                            bool has_returned, Batch& batch) {
  for (std::size_t i = 0; i < max_arguments; ++i) {
    std::string_view logged = arguments[i].text;
    if (logged.starts_with("[\"") || (logged == "[]" && call.name.starts_with("execve"))) {
      add_string_vector(logged, address_of(text, i), batch);
    } else if (logged.starts_with('[') &&
               (call.name.starts_with("pipe") || call.name == "socketpair")) {
      add_descriptor_pair(logged, address_of(text, i), batch);
    } else if (logged.starts_with('{') || logged.starts_with("[{")) {
      add_structure(logged, address_of(text, i), batch);
    } else if (logged.starts_with('[') && points_to_int(call.name)) {
      add_int(logged, has_returned, address_of(text, i), batch);
    }
    if (!take_string(logged, string_)) {
      continue;
    }
    if (!string_.is_cut) {
      string_.bytes += '\0';
    }
    batch.add_memory(address_of(text, i), string_.bytes, string_.is_cut);
  }
}

void CallProbes::returned(const Event& event, const Thread& thread, Batch& batch) {
  const Needs& wanted = needs_[event.call->index];
  if (!provider_.returned(wanted.probes.exit, {event.time, thread, {}, circumstances_},
                          event.result, event.number, batch)) {
    return;
  }
  if (event.number == Event::unknown_error) {
    batch.set_missing(provider_.errno_column());
  }
  if (wanted.memory_on_return && event.text != nullptr) {
    const CallText& text = *event.text;
    add_memory(*event.call, split_arguments(event.call->role, text.arguments, text.is_complete),
               text, true, batch);
  }
}

}  // namespace dtq::strace
