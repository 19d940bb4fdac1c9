#include "runtime/trace/live/ptrace/event_writer.h"

#include <array>
#include <span>
#include <vector>

#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/model/call_tracepoint.h"
#include "runtime/trace/model/socket_calls.h"
#include "runtime/trace/providers/socket_ends.h"
#include "runtime/trace/symbols/process_maps.h"

namespace dtq::live {
namespace {

constexpr Word max_errno = 4095;
constexpr int processor_field = 39;

// As getrusage() counts it, or 0.
Word read_cpu_time(std::int32_t tid) {
  return std::strtoll(read_task_file(tid, "schedstat").c_str(), nullptr, 10);
}

}  // namespace

EventHeader EventWriter::header_of(const Tracee& tracee, std::uint8_t kind) const {
  const bool is_of_call = kind == call_entry || kind == call_return;
  const std::uint16_t number = is_of_call ? tracee.call.number : 0;
  std::int32_t cpu = unknown_cpu;
  // Switches tell it for nothing, but a command's begin only during its execve.
  if (plan_->request().cpus &&
      (!plan_->request().switches || (kind == call_entry && is_first_entry_))) {
    cpu = static_cast<std::int32_t>(
        read_stat_field(tracee.id.tid, processor_field).value_or(unknown_cpu));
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

void EventWriter::add_socket(Tracee& tracee, Word result) {
  using enum host::SocketCall;
  const host::SocketCall call = host::socket_call(tracee.call.number);
  const auto number = static_cast<int>(call == makes_socket ? result : tracee.call.arguments[0]);
  if (const auto ends = call != no_socket_call && number >= 0 ? read_socket_ends(tracee.id, number)
                                                              : std::nullopt) {
    encode(events_, header_of(tracee, socket_seen), std::array{Word{number}, ends->protocol},
           ends->parts());
  }
}

void EventWriter::add_return(Tracee& tracee, Word result) {
  if (plan_->request().sockets) {
    add_socket(tracee, result);
  }
  const Capture* capture = (*plan_)[tracee.call.number].on_return;
  if (capture != nullptr && !tracee.awaits_exec) {
    const Word value = result < 0 && result >= -max_errno ? -1 : result;
    encode(events_, header_of(tracee, call_return), {&result, 1},
           capturer_.capture(tracee, *capture, {&value, 1}));
  }
}

void EventWriter::add_name(Tracee& teller, Tracee& renamed) {
  std::string name = read_task_name(renamed.id.tid);
  if (name != renamed.name) {
    renamed.name = std::move(name);
    add(teller, task_renamed, {renamed.id.pid, renamed.id.tid}, renamed.name);
  }
}

void EventWriter::add_credentials(Tracee& tracee) {
  const TaskStatus status(tracee.id.tid);
  const std::pair ids = {status.number("Uid"), status.number("Gid")};
  if (status && ids != tracee.credentials) {
    tracee.credentials = ids;
    add(tracee, task_credentials, {ids.first, ids.second});
  }
}

// The unified hierarchy has the last line, unless it has never been mounted.
void EventWriter::add_cgroup(Tracee& tracee) {
  constexpr std::string_view label = "\n0::";
  const std::string lines = '\n' + read_task_file(tracee.id.tid, "cgroup");
  const std::size_t at = lines.rfind(label);
  const std::string path = at == std::string::npos ? "/\n" : lines.substr(at + label.size());
  if (path != tracee.cgroup && (lines.size() > 1 || tracee.cgroup.empty())) {
    tracee.cgroup = path;
    add(tracee, task_moved, {}, std::string_view(path).substr(1, path.size() - 2));
  }
}

void EventWriter::add_mappings(Tracee& tracee, std::uint64_t start, std::uint64_t size) {
  const auto word = [](std::uint64_t value) { return static_cast<Word>(value); };
  for (const symbols::Mapping& code : symbols::read_process_maps(tracee.id.tid)) {
    if (code.start + code.size > start && code.start < start + size) {
      add(tracee, code_mapped,
          {word(code.start), word(code.size), word(code.offset), 0, word(code.inode)}, code.path);
    }
  }
}

void EventWriter::post_stop(Tracee& tracee, Side side, Time seen) {
  const Wish& switches = plan_->request().switches;
  if (switches) {
    tracee.await_switch();
    const Capture nothing;
    const std::array words = {static_cast<Word>(side), read_cpu_time(tracee.id.tid)};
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
