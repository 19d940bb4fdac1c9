// The stacks, the memory and the other facts that come with an event, whichever probes it fires.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "runtime/abi/batch.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/abi/frame.h"
#include "runtime/abi/probe.h"
#include "runtime/abi/symbol.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/thread_table.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/stack_namer.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq {

class EventDetails {
 public:
  EventDetails(RowWriter& rows, symbols::Symbolizer& symbolizer);

  // Adds the fields that the trace has, and once the plan is known has rows described.
  void refresh();
  // Whether the script reads any of this. If so, it must hear of each event before that fires.
  bool is_needed() const { return is_needed_; }
  bool wants_credentials() const { return *uid_ || *gid_; }
  bool wants_cgroups() const { return static_cast<bool>(*cgroup_); }
  bool wants_user_stacks() const { return static_cast<bool>(*user_stack_); }

  // `argument_vector` is the word that is its argv, if it has one.
  void enter(const Event& event, const Moment& moment, std::optional<std::size_t> argument_vector);
  // For a call that has been made of a tracepoint, whose stacks it keeps.
  void take_memory_from(const Event& call) { memory_ = call.bytes().data(); }
  // For a function that has returned by now: DTrace's stack still begins in it.
  void set_returning_function(const ProbeName& probe) {
    returning_frame_ = Symbol{probe.module, probe.function}.text() + '\n';
  }

 private:
  struct ThreadDetails {
    std::optional<Word> uid;
    std::optional<Word> gid;
    std::string cgroup;
    // The event with which it last left a CPU. Its stacks stay as they were until it runs again.
    std::string departure;
    bool has_run = false;
    bool has_exited = false;
  };

  void follow(const Event& event, std::int32_t tid);
  void note_exit(std::int32_t tid);
  void describe(const Moment& moment, const ProbeFilter::Wanted& wanted, Batch& batch);
  const char* event_with_stacks(const Thread& thread);
  void add_memory(Batch& batch) const;

  RowWriter* rows_;
  const Contents* contents_;
  StackNamer stacks_;
  const Column* stack_;
  const Column* user_stack_;
  const Column* uid_;
  const Column* gid_;
  const Column* cgroup_;
  const Column* chip_;
  const Column* node_;
  bool is_needed_ = false;

  const char* event_ = nullptr;
  const char* memory_ = nullptr;
  std::int32_t event_tid_ = unknown_id;
  bool is_switch_ = false;
  std::optional<std::size_t> argument_vector_;
  std::string returning_frame_;
  boost::unordered_flat_map<std::int32_t, ThreadDetails> threads_;
  // A thread has a few more events after its exit, so it is forgotten only later.
  std::deque<std::int32_t> exits_;
  boost::unordered_flat_map<std::int32_t, Contents::CpuPlace> places_;
};

}  // namespace dtq
