#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/trace/arch/call_arguments.h"
#include "runtime/trace/formats/strace/arguments.h"
#include "runtime/trace/formats/strace/event_queue.h"
#include "runtime/trace/formats/strace/frames.h"
#include "runtime/trace/formats/strace/values.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/providers/syscall_provider.h"

namespace dtq::strace {

// Fires syscall:::entry and syscall:::return, with the arguments and strings that the plan names.
class CallProbes {
 public:
  // What the script wants of one call.
  struct Needs {
    SyscallProvider::Probes probes;
    CallArguments widths = {};
    // One bit for each argument that is read on entry.
    std::uint8_t arguments = 0;
    bool memory_on_entry = false;
    bool memory_on_return = false;
    bool error = false;
    bool is_return_enabled = false;
    ColumnMask numeric_columns = 0;

    bool text() const { return arguments != 0 || memory_on_entry || memory_on_return; }
  };

  // Offers the calls that the table holds so far.
  CallProbes(const CallTable& calls, std::string input, StackColumn& stacks,
             const SourceContext& context);
  void start(ProbeFilter& filter);

  // Offers the call first, if it is new. The reference lasts until the next new call.
  const Needs& needs(const Call& call) {
    if (call.index >= planned_) [[unlikely]] {
      catch_up();
    }
    return needs_[call.index];
  }

  // Whether the first line of a call lacks an argument that its entry needs.
  bool lacks_arguments(const Call& call, const CallText& text);

  void entered(const Event& event, const Thread& thread, Batch& batch) {
    const Needs& wanted = needs_[event.call->index];
    if (provider_.entered(wanted.probes.entry, {event.time, thread, {}, circumstances_}, batch) &&
        (wanted.arguments != 0 || wanted.memory_on_entry)) {
      set_arguments(event, wanted, batch);
    }
  }

  void returned(const Event& event, const Thread& thread, Batch& batch);

 private:
  void offer_new_calls();
  void catch_up();
  void set_arguments(const Event& event, const Needs& wanted, Batch& batch);
  void set_stand_in(Column column, const Event& event, std::size_t index, Batch& batch);
  void add_memory(const Call& call, const Arguments& arguments, const CallText& text,
                  bool has_returned, Batch& batch);

  const CallTable* calls_;
  std::string input_;
  TraceReport* report_;
  StackColumn* stacks_;
  Circumstances* circumstances_ = nullptr;
  SyscallProvider provider_;
  ProbeFilter* filter_ = nullptr;
  std::vector<Needs> needs_;
  std::size_t planned_ = 0;
  bool has_told_of_stand_ins_ = false;
  LoggedString string_;
};

}  // namespace dtq::strace
