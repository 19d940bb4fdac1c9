#include "runtime/trace/formats/perfetto/tracks.h"

#include <iterator>

#include "runtime/trace/formats/perfetto/message.h"

namespace dtq::perfetto {

Tracks::Counter Tracks::counter_of(std::string_view descriptor, std::string& name) {
  enum : std::uint8_t { type = 1, categories = 2, unit_multiplier = 4, is_incremental = 5 };
  enum : std::uint8_t { thread_time = 1, thread_instructions = 2 };
  const Message message(descriptor);
  const std::int64_t multiplier = int64_of(message[unit_multiplier]);
  Counter counter = {"", multiplier != 0 ? multiplier : 1, message[is_incremental].number != 0};
  message.for_each(categories, [&](const ProtoField& category) {
    counter.category.append(counter.category.empty() ? "" : ",").append(category.bytes);
  });
  if (name.empty() && message[type].number == thread_time) {
    name = "thread_time";
  } else if (name.empty() && message[type].number == thread_instructions) {
    name = "thread_instruction_count";
  }
  return counter;
}

void Tracks::describe(std::string_view descriptor) {
  enum : std::uint8_t {
    uuid = 1,
    name = 2,
    process = 3,
    thread = 4,
    parent_uuid = 5,
    counter = 8,
    static_name = 10,
    atrace_name = 13,
  };
  const Message message(descriptor);
  Described& described = described_[message[uuid].number];
  visit_fields(descriptor, [&](const ProtoField& field) {
    if (field.tag == name || field.tag == static_name || field.tag == atrace_name) {
      described.track.name = field.bytes;
    } else if (field.tag == parent_uuid) {
      described.parent = field.number;
    } else if (field.tag == process) {
      described.pid = tasks_->add_process(field.bytes);
    } else if (field.tag == thread) {
      const TaskId id = tasks_->add_thread(field.bytes);
      described.pid = id.pid;
      described.tid = id.tid;
    }
  });
  if (const std::optional<ProtoField> found = message.find(counter)) {
    described.track.counter = counter_of(found->bytes, described.track.name);
  }
}

// Null if no thread or process is above it. Parents that form a ring end in that too.
const Tracks::Described* Tracks::owner_of(const Described& described) const {
  constexpr int max_depth = 100;
  const Described* owner = &described;
  for (int depth = 0; !owner->pid; ++depth) {
    const auto parent = described_.find(owner->parent);
    if (owner->parent == 0 || parent == described_.end() || depth == max_depth) {
      return nullptr;
    }
    owner = &parent->second;
  }
  return owner;
}

std::uint32_t Tracks::add_place(TaskId id, std::string_view name) {
  contents_->tracks.push_back(
      {id.pid, id.tid, std::string(tasks_->process_name(id.pid)), std::string(name)});
  return static_cast<std::uint32_t>(contents_->tracks.size() - 1);
}

Tracks::Track Tracks::of_thread(TaskId id) {
  const auto [entry, is_new] = threads_.try_emplace({id.tid, id.pid});
  if (is_new) {
    entry->second = add_place(id, tasks_->thread_name(id));
  }
  return {.place = entry->second, .is_threads = true};
}

// A program may make a track for each request, so those of one name share their place.
std::uint32_t Tracks::place_in_process(std::int32_t pid, const std::string& name) {
  const auto [entry, is_new] = others_.try_emplace({pid, name});
  if (is_new) {
    entry->second = add_place({pid, pid}, name);
  }
  return entry->second;
}

void Tracks::place(Described& described) {
  Track& track = described.track;
  const Described* owner = owner_of(described);
  track.is_threads = owner != nullptr && owner->tid;
  if (!track.is_threads) {
    track.place =
        place_in_process(owner != nullptr ? *owner->pid : 0, track.counter ? "" : track.name);
  } else if (owner == &described || track.counter) {
    track.place = of_thread({*owner->pid, *owner->tid}).place;
  } else {
    track.place = add_place({*owner->pid, *owner->tid}, track.name);
  }
  if (std::string& name = contents_->tracks[track.place].thread; name.empty() && described.tid) {
    name = track.name;
  }
}

const Tracks::Track& Tracks::find(std::uint64_t uuid) {
  const auto found = described_.find(uuid);
  if (found == described_.end()) {
    return undescribed_ ? *undescribed_
                        : undescribed_.emplace(Track{.place = place_in_process(0, "")});
  }
  if (!std::exchange(found->second.is_placed, true)) {
    place(found->second);
  }
  return found->second.track;
}

// Processes in pid namespaces of their own can all have one tid, which is then not the kernel's.
void Tracks::mark_tasks() {
  for (auto thread = threads_.begin(); thread != threads_.end(); ++thread) {
    const std::int32_t tid = thread->first.first;
    const bool is_shared =
        (thread != threads_.begin() && std::prev(thread)->first.first == tid) ||
        (std::next(thread) != threads_.end() && std::next(thread)->first.first == tid);
    contents_->tracks[thread->second].is_task = tid > 0 && !is_shared;
  }
}

}  // namespace dtq::perfetto
