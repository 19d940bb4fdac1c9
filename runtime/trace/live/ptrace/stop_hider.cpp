#include "runtime/trace/live/ptrace/stop_hider.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "runtime/trace/model/event_kinds.h"

namespace dtq::live {
namespace {

// If a thread does not run for this long after its stop, the switch has probably been lost.
constexpr Time max_hold = 200'000'000;

}  // namespace

Time StopHider::advance(Time time) {
  if (const std::uint64_t late = sorter_.add(input_.block()); late > 0) {
    input_.report().add_loss(Loss::events_out_of_order, EventQueue::input_name, "",
                             EventQueue::late_cause, late);
  }
  input_.block().clear();
  sorter_.complete_until(key_of(time));
  sorter_.release([&](const Event& event) {
    take(event);
    return true;
  });
  Time complete = time;
  awaits_horizon_ = false;
  for (auto& [tid, thread] : threads_) {
    if (thread.marked_at + max_hold < time) {
      release_overdue(thread);
    }
    if (thread.departing) {
      complete = std::min<Time>(complete, thread.departing->header.time);
      awaits_horizon_ = true;
    }
  }
  promised_ = std::max(promised_, complete);
  return complete;
}

void StopHider::finish() {
  input_.block().complete_until(Sorter::last_key);
  advance(0);
  for (auto& [tid, thread] : threads_) {
    release_overdue(thread);
    release_departure(thread);
  }
}

void StopHider::take(const Event& event) {
  const EventHeader& header = event.header;
  if (header.kind == stop_marker) {
    on_marker(event);
    return;
  }
  if (header.kind == horizon_marker) {
    on_horizon(event.word(0));
    return;
  }
  if (header.kind == task_found) {
    threads_.try_emplace(header.tid);
  }
  const auto found = threads_.find(header.tid);
  if (found == threads_.end()) {
    if (header.kind != switched_in && header.kind != switched_out &&
        header.kind != counter_sampled) {
      output_->add(event);
    }
    return;
  }
  Thread& thread = found->second;
  if (header.kind == switched_in) {
    on_switch_in(thread, header);
  } else if (header.kind == switched_out) {
    release_overdue(thread);
    release_departure(thread);
    thread.departing = {header, event.word(0)};
    thread.cpu = header.cpu;
  } else {
    on_traced_event(thread, event);
  }
}

void StopHider::on_marker(const Event& marker) {
  const auto [entry, is_new] = threads_.try_emplace(marker.header.tid);
  Thread& thread = entry->second;
  if (is_new) {
    thread.place = Place::off_cpu;
  }
  release_overdue(thread);
  thread.marker = marker.bytes();
  thread.marked_at = marker.header.time;
  thread.stopped_at = thread.departing ? thread.departing->header.time : marker.header.time;
  thread.departing.reset();
  thread.is_stopped = true;
}

void StopHider::on_horizon(Time horizon) {
  for (auto& [tid, thread] : threads_) {
    if (thread.departing && thread.departing->header.time < horizon) {
      release_departure(thread);
    }
  }
}

void StopHider::on_switch_in(Thread& thread, const EventHeader& header) {
  release_departure(thread);
  thread.cpu = header.cpu;
  if (std::exchange(thread.place, Place::on_cpu) != Place::on_cpu) {
    output_->add(header, {});
  } else if (thread.is_stopped) {
    output_->add(header.as(stop_ended), std::array{static_cast<Word>(thread.stopped_at),
                                                   Event(thread.marker.data()).word(1)});
  }
  thread.is_stopped = false;
  release_held(thread, header.time);
}

void StopHider::on_traced_event(Thread& thread, const Event& event) {
  EventHeader header = event.header;
  thread.cpu = thread.cpu == unknown_cpu ? header.cpu : thread.cpu;
  const bool is_of_stop = header.time == thread.marked_at;
  if (is_of_stop && static_cast<Side>(Event(thread.marker.data()).word(0)) == Side::after) {
    thread.held += event.bytes();
    return;
  }
  header.time = is_of_stop ? thread.stopped_at : header.time;
  header.cpu = header.cpu == unknown_cpu ? thread.cpu : header.cpu;
  if (header.kind == task_exited) {
    release_overdue(thread);
    release_departure(thread);
  }
  emit(event, header.time, header.cpu);

  if (header.kind == task_executed && event.word(0) != header.tid) {
    // It has taken over the tid of its process's first thread.
    thread.place = Place::on_cpu;
    threads_.erase(static_cast<std::int32_t>(event.word(0)));
  } else if (header.kind == task_exited) {
    // Its perf events end before its last switch.
    if (thread.place != Place::off_cpu) {
      header.kind = switched_out;
      output_->add(header, std::array<Word, 1>{departure_dead});
    }
    threads_.erase(header.tid);
  }
}

void StopHider::release_departure(Thread& thread) {
  const std::optional<Departing> departing = std::exchange(thread.departing, std::nullopt);
  if (!departing) {
    return;
  }
  output_->add(departing->header, {&departing->departure, 1});
  if (!thread.marker.empty()) {
    output_->add_parts_of(Event(thread.marker.data()));
  }
  thread.place = Place::off_cpu;
}

void StopHider::release_held(Thread& thread, Time time) {
  for (std::string_view rest = thread.held; !rest.empty();) {
    emit(take_event(rest), time, thread.cpu);
  }
  thread.held.clear();
}

// The switch that ends the stop has been lost, or came before a command's perf events began.
void StopHider::release_overdue(Thread& thread) {
  release_held(thread, std::max(thread.marked_at, promised_));
}

void StopHider::emit(const Event& event, Time time, std::int32_t cpu) {
  EventHeader header = event.header;
  header.time = time;
  header.cpu = cpu;
  output_->add(header, event.words());
  output_->add_parts_of(event);
}

}  // namespace dtq::live
