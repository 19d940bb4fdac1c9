#include "runtime/trace/live/event_details.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "runtime/abi/stack_text.h"

namespace dtq::live {
namespace {

// The words of an argv that lie past its NULL, and what they point to. A script that reads argv[3]
// only if argv[2] is set gets it captured either way, and it is often the environment.
std::vector<std::uint64_t> addresses_past_end(const Event& event, std::uint64_t vector) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> elements;
  event.for_each_part([&](const Part& part) {
    for (std::size_t at = 0; part.kind == memory_part && at + sizeof(Word) <= part.bytes.size();
         at += sizeof(Word)) {
      std::uint64_t value = 0;
      std::memcpy(&value, part.bytes.data() + at, sizeof value);
      elements.emplace_back(part.address + at, value);
    }
  });
  std::vector<std::uint64_t> before;
  std::vector<std::uint64_t> past;
  bool has_ended = false;
  for (std::uint64_t address = vector;; address += sizeof(Word)) {
    const auto element =
        std::ranges::find(elements, address, [](const auto& pair) { return pair.first; });
    if (element == elements.end()) {
      break;
    }
    if (has_ended) {
      past.insert(past.end(), {address, element->second});
    } else {
      before.push_back(element->second);
    }
    has_ended |= element->second == 0;
  }
  before.insert(before.end(), {static_cast<std::uint64_t>(event.word(0)),
                               static_cast<std::uint64_t>(event.word(1)), vector});
  std::erase_if(past,
                [&](std::uint64_t address) { return std::ranges::count(before, address) != 0; });
  return past;
}

}  // namespace

Signature EventDetails::context(const Abilities& abilities) {
  Signature context = RowWriter::context(/*has_cpu=*/true, abilities.has_switches());
  context.fields.insert(context.fields.end(),
                        {{"uid"}, {"gid"}, {"chip"}, {"lgrp"}, {"ustack", FieldType::string}});
  if (abilities.has_bpf()) {
    context.fields.push_back({"stack", FieldType::string});
  }
  context.has_memory = true;
  return context;
}

EventDetails::EventDetails(symbols::Symbolizer& symbolizer, const CapturePlan& plan,
                           Request& request)
    : symbolizer_(&symbolizer),
      stack_(plan.string_column("stack")),
      user_stack_(plan.string_column("ustack")),
      uid_(plan.integer_column("uid")),
      gid_(plan.integer_column("gid")),
      chip_(plan.integer_column("chip")),
      node_(plan.integer_column("lgrp")),
      is_needed_(stack_ || user_stack_ || uid_ || gid_ || chip_ || node_ ||
                 std::ranges::any_of(plan.enablings,
                                     [](const Enabling& one) { return !one.reads.empty(); })) {
  request.credentials = uid_ || gid_;
  request.mappings = user_stack_ || plan.reads_symbols;
}

void EventDetails::set_event(const Event& event, std::string_view bytes,
                             std::optional<std::size_t> argument_vector) {
  event_ = &event;
  argument_vector_ = argument_vector;
  returning_frame_.clear();
  if (event.header.kind > call_return) {
    follow(event, bytes);
  }
}

void EventDetails::follow(const Event& event, std::string_view bytes) {
  const std::int32_t tid = event.header.tid;
  const auto other =
      static_cast<std::int32_t>(event.word(event.header.kind == task_forked ? 1 : 0));
  if (event.header.kind == task_credentials) {
    threads_[tid].uid = event.word(0);
    threads_[tid].gid = event.word(1);
  } else if (event.header.kind == task_forked) {
    const ThreadDetails parent = threads_[tid];
    threads_[other] = {parent.uid, parent.gid, {}};
  } else if (event.header.kind == task_executed && other != tid) {
    const ThreadDetails former = threads_[other];
    threads_[tid] = former;
    note_exit(other);
  } else if (event.header.kind == switched_out && (stack_ || user_stack_)) {
    threads_[tid].departure = event.word(0) == departure_dead ? "" : bytes;
  } else if (event.header.kind == task_exited) {
    note_exit(tid);
  }
}

void EventDetails::note_exit(std::int32_t tid) {
  constexpr std::size_t most_remembered = 4096;
  std::string().swap(threads_[tid].departure);
  threads_[tid].has_exited = true;
  exits_.push_back(tid);
  if (exits_.size() > most_remembered) {
    if (const auto oldest = threads_.find(exits_.front());
        oldest != threads_.end() && oldest->second.has_exited) {
      threads_.erase(oldest);
    }
    exits_.pop_front();
  }
}

void EventDetails::describe(const Moment& moment, const ProbeFilter::Wanted& wanted, Batch& batch) {
  if ((wanted.columns & (uid_.mask() | gid_.mask())) != 0) {
    const ThreadDetails& thread = threads_[moment.thread.tid];
    set_or_miss(uid_, thread.uid, batch);
    set_or_miss(gid_, thread.gid, batch);
  }
  if ((wanted.columns & (chip_.mask() | node_.mask())) != 0 && moment.cpu) {
    set_or_miss(chip_, place_of(*moment.cpu).chip, batch);
    batch.set(node_, place_of(*moment.cpu).node);
  }
  if ((wanted.columns & (stack_.mask() | user_stack_.mask())) != 0) {
    add_stacks(wanted.columns, batch);
  }
  if (wanted.memory) {
    add_memory(batch);
  }
}

void EventDetails::add_stacks(ColumnMask wanted, Batch& batch) {
  const std::string_view departure = event_->header.kind == switched_in
                                         ? std::string_view(threads_[event_->header.tid].departure)
                                         : "";
  if (event_->header.kind == switched_in && departure.empty()) {
    // It has not been seen to leave a CPU.
    batch.set_string(stack_, unknown_frame);
    batch.set_string(user_stack_, unknown_frame);
    return;
  }
  const Event event = departure.empty() ? *event_ : Event(departure);
  if ((wanted & stack_.mask()) != 0) {
    batch.set_string(stack_, kernel_stack(event));
  }
  if ((wanted & user_stack_.mask()) != 0) {
    const std::string_view frames = user_stack(event);
    batch.set_string(user_stack_,
                     returning_frame_.empty() ? frames : returning_frame_.append(frames));
  }
}

std::string_view EventDetails::kernel_stack(const Event& event) {
  const std::string_view bytes = event.part(kernel_stack_part).value_or("");
  addresses_.resize(bytes.size() / sizeof(Word));
  bytes.copy(reinterpret_cast<char*>(addresses_.data()), addresses_.size() * sizeof(Word));
  return symbolizer_->kernel_stack(addresses_, event.header.kind == counter_sampled
                                                   ? symbols::TakenBy::sample
                                                   : symbols::TakenBy::tracepoint);
}

// A kernel thread has none.
std::string_view EventDetails::user_stack(const Event& event) {
  std::optional<symbols::Registers> registers;
  symbols::StackCopy stack;
  event.for_each_part([&](const Part& part) {
    if (part.kind == registers_part) {
      registers = symbols::registers_from_ptrace(part.bytes);
    } else if (part.kind == user_stack_part) {
      stack = {part.bytes, part.is_cut};
    }
  });
  return registers ? symbolizer_->unwind(event.header.pid, event_->header.time, *registers, stack)
                   : "";
}

void EventDetails::add_memory(Batch& batch) const {
  const std::vector<std::uint64_t> unwanted =
      argument_vector_ ? addresses_past_end(*event_, event_->word(*argument_vector_))
                       : std::vector<std::uint64_t>();
  event_->for_each_part([&](const Part& part) {
    // Several reads may pass through one pointer.
    const auto is_same = [&](const Region& region) {
      return region.address == part.address && region.size >= part.bytes.size();
    };
    if (part.kind == memory_part && std::ranges::count(unwanted, part.address) == 0 &&
        std::ranges::none_of(batch.regions(batch.size() - 1), is_same)) {
      batch.add_memory(part.address, part.bytes, part.is_cut);
    }
  });
}

// A kernel without NUMA has no nodes, which is to say one.
const EventDetails::Place& EventDetails::place_of(std::int32_t cpu) {
  const auto [entry, is_new] = places_.try_emplace(cpu, Place{std::nullopt, 0});
  if (!is_new) {
    return entry->second;
  }
  const std::filesystem::path folder = fmt::format("/sys/devices/system/cpu/cpu{}", cpu);
  if (Word chip = 0; std::ifstream(folder / "topology/physical_package_id") >> chip) {
    entry->second.chip = chip;
  }
  std::error_code ignored;
  for (const auto& item : std::filesystem::directory_iterator(folder, ignored)) {
    if (const std::string name = item.path().filename(); name.starts_with("node")) {
      entry->second.node = std::strtol(name.c_str() + std::strlen("node"), nullptr, 10);
    }
  }
  return entry->second;
}

}  // namespace dtq::live
