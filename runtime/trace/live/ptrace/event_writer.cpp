#include "runtime/trace/live/ptrace/event_writer.h"

#include "runtime/trace/symbols/text_file.h"

namespace dtq::live {
namespace {

constexpr Word max_errno = 4095;
constexpr int processor_field = 39;

}  // namespace

EventHeader EventWriter::header_of(const Tracee& tracee, std::uint8_t kind) const {
  const bool is_of_call = kind == call_entry || kind == call_return;
  const std::uint16_t number = is_of_call ? tracee.call.number : 0;
  std::uint16_t cpu = unknown_cpu;
  // Switches tell it for nothing, but a command's begin only during its execve.
  if (plan_->request().cpus &&
      (!plan_->request().switches || (kind == call_entry && is_first_entry_))) {
    cpu = read_stat_field(tracee.id.tid, processor_field).value_or(unknown_cpu);
  }
  return {0, tracee.id.pid, tracee.id.tid, number, cpu, kind, 0, 0};
}

void EventWriter::add(Tracee& tracee, EventKind kind, std::initializer_list<Word> words,
                      std::optional<std::string_view> text, const Capture& capture) {
  std::vector<Part>& parts = capturer_.capture(tracee, capture, words);
  if (text) {
    parts.insert(parts.begin(), {text_part, *text});
  }
  encode(events_, header_of(tracee, kind), words, parts);
}

void EventWriter::add_entry(Tracee& tracee) {
  if (const Capture* capture = (*plan_)[tracee.call.number].on_entry) {
    const std::span<const Word> arguments = tracee.call.arguments;
    encode(events_, header_of(tracee, call_entry), arguments,
           capturer_.capture(tracee, *capture, arguments));
    is_first_entry_ = false;
  }
}

void EventWriter::add_return(Tracee& tracee, Word result) {
  const Capture* capture = (*plan_)[tracee.call.number].on_return;
  if (capture != nullptr && !tracee.awaits_exec) {
    const Word value = result < 0 && result >= -max_errno ? -1 : result;
    encode(events_, header_of(tracee, call_return), {&result, 1},
           capturer_.capture(tracee, *capture, {&value, 1}));
  }
}

namespace {

// As getrusage() counts it, or 0.
Word read_cpu_time(const TaskId& id) {
  const std::string text =
      symbols::read_text_file(fmt::format("/proc/{}/task/{}/schedstat", id.pid, id.tid));
  return std::strtoll(text.c_str(), nullptr, 10);
}

}  // namespace

void EventWriter::post_stop(Tracee& tracee, Side side, Time seen) {
  const Wish& switches = plan_->request().switches;
  if (switches) {
    tracee.await_switch();
    const Capture nothing;
    const std::array words = {static_cast<Word>(side), read_cpu_time(tracee.id)};
    marked_events_.clear();
    encode(marked_events_, header_of(tracee, stop_marker), words,
           capturer_.capture(tracee, tracee.is_in_call ? *switches : nothing, {}));
    marked_events_ += events_;
    mailbox_->post(marked_events_);
  } else if (!events_.empty()) {
    mailbox_->post(events_, side == Side::before ? std::optional(seen) : std::nullopt);
  }
  events_.clear();
}

void EventWriter::post() {
  if (!events_.empty()) {
    mailbox_->post(events_);
    events_.clear();
  }
}

}  // namespace dtq::live
