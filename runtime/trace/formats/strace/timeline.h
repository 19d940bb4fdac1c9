#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/trace/formats/strace/call_probes.h"
#include "runtime/trace/formats/strace/event_queue.h"
#include "runtime/trace/formats/strace/record.h"
#include "runtime/trace/model/source.h"

namespace dtq::strace {

// Turns records into events: pairs the two lines of a call, and gives each event its time.
class Timeline {
 public:
  Timeline(bool has_timestamps, CallProbes& probes, EventQueue& queue, const SourceContext& context)
      : has_timestamps_(has_timestamps), probes_(&probes), queue_(&queue), context_(context) {}

  void start(const CapturePlan& plan, bool wants_stacks, bool wants_paths);
  void add(const Record& record);

  // The time of the latest line.
  Time now() const { return now_; }

 private:
  // A text that is to get a stack, unless its events have had to go without.
  struct StackOwner {
    CallText* text;
    std::uint64_t serial;

    bool is_in_use() const { return text->serial == serial; }
  };

  // How far a thread has got in the log.
  struct Progress {
    std::int32_t tid = 0;
    // The call that it is in, if any.
    const Call* call = nullptr;
    CallText* text = nullptr;
    // The time of its last event.
    Time time = 0;
    // When it took over from its process's first thread, in the course of an execve.
    Time earliest_return = 0;
    // The time on its last line.
    Time stamp = 0;
    StringId name = null_string;
  };

  Progress& progress_of(std::int32_t tid);
  void forget(std::int32_t tid);
  Time time_of_line(const Record& record, Progress& thread);
  void follow_name(const Record& record, Time time, Progress& thread);
  void rename(const Record& record, Time time, Progress& thread);
  void enter(const Record& record, Time time, Progress& thread);
  void resume(const Record& record, Time time, Progress& thread);
  void leave(const Record& record, Time time, Progress& thread);
  void abandon(Progress& thread);
  void supersede(std::int32_t leader, std::int32_t successor, Time time);
  void infer_succession(const Record& record);
  void add_frame(const Record& record);
  void end_stack();
  // These give the next frames to a text.
  void expect_stack(CallText& text);
  CallText* make_text_for_stack();
  std::int32_t error_of(const Record& record);
  void note_missing_duration(const Record& record);
  void report_loss(Loss kind, const Record& record, std::string_view cause);

  bool has_timestamps_;
  CallProbes* probes_;
  EventQueue* queue_;
  SourceContext context_;
  std::unordered_map<std::int32_t, Progress> threads_;
  std::array<Progress*, 256> recent_ = {};
  Time now_ = 0;
  Time latest_stamp_ = 0;
  bool is_duration_needed_ = false;
  bool wants_stacks_ = false;
  bool wants_paths_ = false;
  std::vector<StackOwner> stack_owners_;
  // By thread, the calls to exit() and exit_group() whose frames are still to come.
  std::unordered_map<std::int32_t, StackOwner> exit_calls_;
};

}  // namespace dtq::strace
