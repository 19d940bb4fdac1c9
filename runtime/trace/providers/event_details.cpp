#include "runtime/trace/providers/event_details.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "runtime/abi/catalogue.h"
#include "runtime/abi/stack_text.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq {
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
      before.insert(before.end(), {address, element->second});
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

EventDetails::EventDetails(RowWriter& rows, symbols::Symbolizer& symbolizer)
    : rows_(&rows), contents_(&rows.contents()), stacks_(rows, symbolizer) {}

void EventDetails::refresh() {
  static constexpr Column none;
  const auto offer = [&](const Column*& column, bool is_held, const char* name, FieldType type) {
    if (is_held) {
      rows_->widen({name, type});
    }
    column = is_held ? &rows_->column(name, type) : &none;
    is_needed_ |= static_cast<bool>(*column);
  };
  offer(uid_, contents_->info.is_live, "uid", FieldType::int64);
  offer(gid_, contents_->info.is_live, "gid", FieldType::int64);
  offer(cgroup_, contents_->info.is_live, "cgroup", FieldType::string);
  offer(stack_, contents_->has_stacks, "stack", FieldType::string);
  offer(user_stack_, contents_->has_user_stacks, "ustack", FieldType::string);
  offer(node_, contents_->has_nodes, "lgrp", FieldType::int64);
  offer(chip_, contents_->has_chips, "chip", FieldType::int64);
  is_needed_ |= rows_->is_started() && !contents_->has_named_threads &&
                std::ranges::any_of(rows_->plan().enablings, &Enabling::memory);
  if (is_needed_) {
    rows_->describe_with(std::bind_front(&EventDetails::describe, this));
  }
}

void EventDetails::enter(const Event& event, const Moment& moment,
                         std::optional<std::size_t> argument_vector) {
  event_ = memory_ = event.bytes().data();
  event_tid_ = moment.thread.tid;
  argument_vector_ = argument_vector;
  returning_frame_.clear();
  is_switch_ = false;
  if (event.header.kind != call_entry && event.header.kind != call_return) {
    follow(event, moment.thread.tid);
  }
}

void EventDetails::follow(const Event& event, std::int32_t tid) {
  const std::uint8_t kind = event.header.kind;
  const bool has_type = kind == tracepoint_hit || kind == counter_sampled;
  const bool is_departure = has_type ? contents_->types[event.header.number].marks_departure
                                     : kind == switched_out && contents_->info.is_live;
  is_switch_ = is_departure || kind == switched_out || kind == switched_in;
  if (is_departure && (*stack_ || *user_stack_)) {
    threads_[tid].departure = !has_type && event.word(0) == departure_dead ? "" : event.bytes();
    threads_[tid].has_run = false;
  } else if (is_switch_ && (*stack_ || *user_stack_)) {
    ThreadDetails& thread = threads_[tid];
    if (std::exchange(thread.has_run, kind == switched_in)) {
      thread.departure.clear();
    }
  } else if (kind == task_credentials) {
    threads_[tid].uid = event.word(0);
    threads_[tid].gid = event.word(1);
  } else if (kind == task_moved) {
    std::string path;
    event.for_each_part([&](const Part& name) { path.insert(0, '/' + std::string(name.bytes)); });
    threads_[tid].cgroup = path.empty() ? "/" : path;
  } else if (kind == task_forked) {
    const ThreadDetails parent = threads_[tid];
    threads_[event.id(1)] = {parent.uid, parent.gid, parent.cgroup, {}};
  } else if (kind == task_executed && event.find_word(0).value_or(tid) != tid) {
    const ThreadDetails former = threads_[event.id(0)];
    threads_[tid] = former;
    note_exit(event.id(0));
  } else if (kind == task_exited) {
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
  const auto wants = [&](const Column* column) { return (wanted.columns & column->mask()) != 0; };
  if (wants(uid_) || wants(gid_)) {
    const ThreadDetails& thread = threads_[moment.thread.tid];
    rows_->set(*uid_, thread.uid);
    rows_->set(*gid_, thread.gid);
  }
  if (wants(cgroup_)) {
    // The idle task, and one that is not traced, have never been told of.
    const std::string& path = threads_[moment.thread.tid].cgroup;
    batch.set_string(*cgroup_, path.empty() ? std::string_view("<unknown>") : path);
  }
  if ((wants(chip_) || wants(node_)) && moment.cpu != unknown_cpu) {
    const auto [place, is_new] = places_.try_emplace(moment.cpu);
    place->second = is_new ? contents_->place_of(moment.cpu) : place->second;
    rows_->set(*chip_, place->second.chip);
    rows_->set(*node_, place->second.node);
  }
  const char* source =
      wants(stack_) || wants(user_stack_) ? event_with_stacks(moment.thread) : nullptr;
  if (wants(stack_)) {
    batch.set_text(*stack_, source != nullptr ? stacks_.kernel_stack(Event(source))
                                              : batch.keep_text(unknown_frame));
  }
  if (wants(user_stack_)) {
    const Word frames = source != nullptr ? stacks_.user_stack(Event(source), moment)
                                          : batch.keep_text(unknown_frame);
    batch.set_text(*user_stack_,
                   returning_frame_.empty()
                       ? frames
                       : batch.keep_text(returning_frame_ + std::string(batch.text(frames))));
  }
  if (wanted.memory) {
    add_memory(batch);
  }
}

// Null if the thread has not been seen to leave a CPU, or is some other than the event's. A child
// begins with the stack of its parent.
const char* EventDetails::event_with_stacks(const Thread& thread) {
  const std::uint8_t kind = Event(event_).header.kind;
  const bool has_own = kind != switched_in && (kind != switched_out || contents_->info.is_live);
  if (has_own && (thread.tid == event_tid_ || kind == task_forked)) {
    return event_;
  }
  const auto found = is_switch_ ? threads_.find(thread.tid) : threads_.end();
  return found != threads_.end() && !found->second.departure.empty()
             ? found->second.departure.data()
             : nullptr;
}

void EventDetails::add_memory(Batch& batch) const {
  // A log shows all of execve's memory, of which proc:::exec has only the path.
  const Probe& probe = rows_->source().catalogue[batch.rows().back().probe];
  if (argument_vector_ && !contents_->info.is_live && probe.name.provider != "syscall") {
    return;
  }
  const Event event(memory_);
  const std::vector<std::uint64_t> unwanted =
      argument_vector_ ? addresses_past_end(event, event.word(*argument_vector_))
                       : std::vector<std::uint64_t>();
  event.for_each_part([&](const Part& part) {
    // Several of a live back end's reads may pass through one pointer.
    const auto is_same = [&](const Region& region) {
      return region.address == part.address && region.size >= part.bytes.size();
    };
    if (part.kind == memory_part && std::ranges::count(unwanted, part.address) == 0 &&
        (!contents_->info.is_live ||
         std::ranges::none_of(batch.regions(batch.size() - 1), is_same))) {
      batch.add_memory(part.address, part.bytes, part.is_cut);
    }
  });
}

}  // namespace dtq
