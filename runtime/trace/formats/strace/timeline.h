// Turns records into events: pairs the two lines of a call, and gives each event its time.
//
// A log's lines are not quite its events. One line can be an entry and a later return, a return can
// belong before the line that tells of it, and an entry's last arguments and its frames are not
// printed until the return. So each event has the rank of its line, is added whenever it is whole,
// and is put in its place by the pipeline, which is promised only what no later line can change.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/strace/call_events.h"
#include "runtime/trace/formats/strace/process_tracker.h"
#include "runtime/trace/formats/strace/record.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::strace {

class Timeline {
 public:
  // A line may tell of something from before the last `window` events.
  Timeline(bool has_timestamps, std::uint64_t window, CallEvents& calls, ProcessTracker& processes,
           TraceReport& report)
      : has_timestamps_(has_timestamps),
        window_(window),
        calls_(&calls),
        processes_(&processes),
        report_(&report) {}

  void start(const CapturePlan& plan, bool has_frames);
  // Where the next events go.
  void aim(EventBlock& events) { events_ = &events; }
  void add(const Record& record);

  // Promises are made between runs, which end at the same lines however the log arrives.
  bool is_run_over() const {
    return count_ - marks_.back().count >= run_events ||
           text_bytes_ - marks_.back().text_bytes >= run_bytes;
  }
  // Comes at the end of a run, or of what a pipe has for now.
  void pause();
  // Lets go of the events that were here at the previous call, whatever they wait for.
  void lose_patience();
  void finish();

 private:
  static constexpr std::uint64_t run_events = 1024;
  static constexpr std::uint64_t run_bytes = 1 << 20;
  // How far ahead an entry looks for the rest of its call.
  static constexpr std::uint64_t max_events = 1 << 18;
  static constexpr std::uint64_t max_text_bytes = 32 << 20;
  // The ranks between those of two events are for a thread's appearance and for its creation.
  static constexpr std::uint64_t rank_step = 4;

  // A place in the log.
  struct Mark {
    Time time = 0;
    std::uint64_t count = 0;
    std::uint64_t text_bytes = 0;

    std::uint64_t rank() const { return count * rank_step; }
  };
  // How far a thread has got in the log.
  struct Progress {
    std::int32_t tid = 0;
    // Whether it is among `holders_`.
    bool is_listed = false;
    // Of its first event, and 0 until that.
    EventKey first = 0;
    // Of its last event.
    Time time = 0;
    std::uint64_t rank = 0;
    // When it took over from its process's first thread, in the course of an execve.
    Time earliest_return = 0;
    // The time on its last line.
    Time stamp = 0;
    // The call that it is in, if any.
    LoggedCall logged;
    // As -Y last gave it.
    std::string name;
  };

  Progress& progress_of(std::int32_t tid);
  void forget(std::int32_t tid);
  Time time_of_line(const Record& record, Progress& thread);
  EventHeader next_header(EventKind kind, Time time, Progress& thread, std::uint32_t number = 0);
  void follow_name(const Record& record, Time time, Progress& thread);
  void enter(const Record& record, Time time, Progress& thread);
  void resume(const Record& record, Time time, Progress& thread);
  void leave(const Record& record, Time time, Progress& thread);
  void abandon(Progress& thread);
  void add_other(const Record& record, Time time, Progress& thread);
  void expect_child(const LoggedCall& fork);
  void supersede(std::int32_t leader, std::int32_t successor, Time time);
  void infer_succession(const Record& record);
  void add_frame(const Record& record);
  void end_stack();
  void release_entry(LoggedCall& logged);
  void release(LoggedCall& logged);
  void promise(const Mark& settled, const Mark& overdue);
  std::optional<Word> error_of(const Record& record);
  void note_missing_duration(const Record& record);
  void report_loss(Loss kind, const Record& record, std::string_view cause);

  bool has_timestamps_;
  std::uint64_t window_;
  CallEvents* calls_;
  ProcessTracker* processes_;
  TraceReport* report_;
  EventBlock* events_ = nullptr;
  bool is_duration_needed_ = false;
  bool wants_stacks_ = false;

  std::unordered_map<std::int32_t, Progress> threads_;
  std::array<Progress*, 256> recent_ = {};
  // The threads whose entries may be held.
  std::vector<std::int32_t> holders_;
  // What the next frames belong to.
  std::vector<LoggedCall> stack_owners_;
  // The calls to exit() and exit_group() whose frames may come after "+++ exited".
  std::vector<LoggedCall> exit_calls_;

  // The time of the latest line, as it counts and as it is logged, and that of the latest event.
  Time now_ = 0;
  Time latest_stamp_ = 0;
  Time latest_event_ = 0;
  // Of the events so far, be they wanted or not, and of the text that has been kept for them.
  std::uint64_t count_ = 0;
  std::uint64_t text_bytes_ = 0;
  std::uint64_t texts_ = 0;
  // The ends of the last runs. Nothing from before the first of them is held.
  std::deque<Mark> marks_ = {Mark()};
  Mark last_rest_;
  EventKey promised_ = 0;
};

}  // namespace dtq::strace
