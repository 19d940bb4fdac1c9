// Gathers the events of one stop, and posts them together.
#pragma once

#include <string>

#include "runtime/trace/live/ptrace/call_plan.h"
#include "runtime/trace/live/ptrace/capturer.h"
#include "runtime/trace/live/ptrace/stop_hider.h"

namespace dtq::live {

class EventWriter {
 public:
  EventWriter(const CallPlan& plan, Mailbox& mailbox)
      : plan_(&plan), mailbox_(&mailbox), capturer_(plan.request(), mailbox) {}

  void add(Tracee& tracee, EventKind kind, std::initializer_list<Word> words,
           std::optional<std::string_view> text = std::nullopt, const Capture& capture = {});
  // These do nothing unless the event of the tracee's call is wanted.
  void add_entry(Tracee& tracee);
  void add_return(Tracee& tracee, Word result);
  // These two ask /proc, and add an event only if the fact differs from what was last told.
  void add_name(Tracee& teller, Tracee& renamed);
  void add_credentials(Tracee& tracee);
  void add_cgroup(Tracee& tracee);
  // The code that overlaps a range of addresses.
  void add_mappings(Tracee& tracee, std::uint64_t start, std::uint64_t size);

  // Events that follow the stop take the time at which it ends, and others the time at which it was
  // seen, so that a call does not seem to take the time that the tracer takes.
  void post_stop(Tracee& tracee, Side side, Time seen);
  // For events that belong to no stop, or to one that the program would have made untraced too.
  void post();

 private:
  EventHeader header_of(const Tracee& tracee, std::uint8_t kind) const;
  void add_socket(Tracee& tracee, Word result);

  const CallPlan* plan_;
  Mailbox* mailbox_;
  Capturer capturer_;
  bool is_first_entry_ = true;
  std::string events_;
  std::string marked_events_;
};

}  // namespace dtq::live
