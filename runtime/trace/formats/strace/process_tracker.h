#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/trace/formats/strace/event_queue.h"
#include "runtime/trace/formats/strace/frames.h"
#include "runtime/trace/formats/strace/survey.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/providers/proc_provider.h"

namespace dtq::strace {

// Works out from the events who each thread is, and fires the proc provider's probes.
class ProcessTracker {
 public:
  ProcessTracker(std::string input, FirstThread first, StackColumn& stacks,
                 const SourceContext& context);

  // Whether the events of such a call must come with its text.
  static constexpr bool needs_text(Role role) {
    return creates_thread(role) || replaces_program(role) || role == Role::prctl ||
           role == Role::kill || role == Role::tgkill;
  }

  void start(ProbeFilter& filter);
  void finish();
  // A process cannot exit without a call.
  bool lacks_exit_calls() const { return has_seen_exit_ && !has_seen_exit_call_; }

  // The thread in which the event happens.
  Thread& thread_of(const Event& event, Batch& batch) {
    Thread* known = threads_.find(event.tid);
    Thread& thread = known != nullptr ? *known : admit(event, batch);
    if (thread.execname == name_to_explain_) [[unlikely]] {
      explain_unknown_name(event);
    }
    if (opening_ < Opening::settled) [[unlikely]] {
      follow_opening(event);
    }
    return thread;
  }

  // Comes after the call's entry probe.
  void entered(const Event& event, Thread& thread, Batch& batch);
  // Comes before the call's return probe.
  void returning(const Event& event, Thread& thread, Batch& batch);
  void signalled(const Event& event, const Thread& thread, Batch& batch);
  void exited(const Event& event, const Thread& thread, Batch& batch);
  void superseded(const Event& event, const Thread& leader, Batch& batch);

 private:
  // A thread that a call creates. It is forgotten once the call has returned and the thread has
  // appeared, in either order.
  struct Birth {
    std::int32_t creator;
    std::int32_t pid;
    std::optional<std::int32_t> ppid;
    StringId execname;
    std::string stack;
    bool has_returned = false;
    bool has_appeared = false;
  };

  // What the log's first calls show.
  enum class Opening : std::uint8_t {
    unread,
    exec,
    // The values from here on are final. With this one the log did not begin with a command.
    settled,
    // The command's exec is followed by the first call of a C library or a runtime.
    whole_start,
    // It is followed by another call, so -e trace= may have left out exit_group too.
    partial_start,
  };

  Moment moment(Time time, const Thread& thread) const {
    return {time, thread, {}, stacks_->if_wanted()};
  }
  Thread& admit(const Event& event, Batch& batch);
  Thread& admit_stranger(const Event& event, Batch& batch);
  Birth& expect_child(const Event& event, const Thread& creator);
  void announce(std::int32_t child, const Birth& birth, Time time, Batch& batch);
  void fork_returned(const Event& event, const Thread& thread, Batch& batch);
  void exec_returned(const Event& event, Thread& thread, Batch& batch);
  void prctl_returned(const Event& event, Thread& thread);
  void kill_returned(const Event& event, const Thread& thread, Batch& batch);
  void follow_opening(const Event& event);
  bool lacks_end() const;
  void explain_strangers();
  void explain_unknown_name(const Event& event);
  void explain_ids(const Notice& assumption);

  std::string input_;
  FirstThread first_;
  SourceContext context_;
  StackColumn* stacks_;
  ProcProvider proc_;
  ProbeFilter* filter_ = nullptr;
  ThreadTable threads_;
  boost::unordered_flat_map<std::int32_t, Birth> births_;
  StringId unknown_name_;
  // The unknown name, while a notice about it is still owed.
  StringId name_to_explain_ = null_string;
  bool are_ids_to_explain_ = false;
  bool has_seen_exit_call_ = false;
  bool has_seen_exit_ = false;
  bool has_seen_signal_ = false;
  bool has_seen_stranger_ = false;
  Opening opening_ = Opening::unread;
  std::int32_t command_ = 0;
  // The processes that began in the log, until they call exit_group or are reported gone.
  boost::unordered_flat_set<std::int32_t> running_;
};

}  // namespace dtq::strace
