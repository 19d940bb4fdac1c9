// Makes the events of a call's entry and return, with as much of its text as the script wants.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/abi/capture_plan.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/strace/arguments.h"
#include "runtime/trace/formats/strace/call_table.h"
#include "runtime/trace/formats/strace/frames.h"
#include "runtime/trace/formats/strace/values.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/source.h"

namespace dtq::strace {

// What the log has told of one call so far. A signal or an exit is one without a `call`, and has
// only `entry`, `result` and `stack`.
struct LoggedCall {
  const Call* call = nullptr;
  EventHeader entry = {};
  // Its rank is 0 unless the call has returned.
  EventHeader end = {};
  // The entry's event waits for the call's second line, or for its frames.
  bool is_entry_held = false;
  // Whether `arguments` is kept, and whether it reaches to the last of them.
  bool has_text = false;
  bool is_complete = false;
  Word result = 0;
  // 0 on success. Nothing for a failure whose number is unknown, or is of no use.
  std::optional<Word> error = {};
  // The thread that the call has created.
  std::int32_t child = 0;
  // Different for each call that has text.
  std::uint64_t serial = 0;
  std::string arguments = {};
  // What -y adds to the result.
  std::string shown_result = {};
  std::string stack = {};

  Arguments split(std::size_t count = std::tuple_size_v<Arguments>) const {
    return split_arguments(call->role, has_text ? std::string_view(arguments) : "",
                           has_text && is_complete, count);
  }
};

class CallEvents {
 public:
  CallEvents(const CallTable& calls, Contents& contents, const SourceContext& context);

  // Gives probes to those calls of the table that the pattern matches. Any other gets them when the
  // log shows it.
  void offer(const ProbeName& pattern);

  // Adds snapshot:::descriptor, for the paths that -y shows. It fires before a call's entry for
  // each descriptor that is an argument, and before the return for one that is the result. So does
  // snapshot:::socket, for the TCP connections that -yy shows.
  void offer_descriptors();
  void start(const CapturePlan& plan);
  bool wants_paths() const { return wants_paths_; }

  // By which events tell of it. This must be asked about a call before the rest is.
  std::uint32_t number(const Call& call) {
    if (numbers_[call.index] == 0) [[unlikely]] {
      name(call);
      contents_->plan();
    }
    return numbers_[call.index];
  }
  // The reference lasts until the next new call.
  const Want& want(const Call& call, bool is_return) const {
    return contents_->calls.wants[Calls::index_of(numbers_[call.index], is_return)];
  }
  bool wants_text(const Call& call) {
    const Want& entry = want(call, false);
    return entry.words != 0 || entry.memory || want(call, true).memory;
  }
  // Whether the first line of a call lacks an argument that its entry needs.
  bool lacks_arguments(const LoggedCall& logged);

  // Adds the call's entry or its return, or counts it.
  [[gnu::always_inline]] void add(const LoggedCall& logged, bool is_return, EventBlock& events) {
    if (wants_paths_ && logged.has_text) [[unlikely]] {
      add_descriptors(logged, is_return, events);
    }
    const Want& wanted = want(*logged.call, is_return);
    if (!wanted.is_wanted) {
      events.skipped_calls.add(Calls::index_of(numbers_[logged.call->index], is_return));
      return;
    }
    if (wanted.words == 0 && !wanted.memory) {
      // A copy of the whole header would wait for the stores that have just made it.
      const EventHeader& header = is_return ? logged.end : logged.entry;
      events.add(header.as(is_return ? call_return : call_entry, header.number));
    } else if (is_return) {
      add_return(logged, wanted, events);
    } else {
      add_entry(logged, wanted, events);
    }
    add_stack(logged.stack, events);
  }

 private:
  void name(const Call& call);
  void add_entry(const LoggedCall& logged, const Want& wanted, EventBlock& events);
  void add_return(const LoggedCall& logged, const Want& wanted, EventBlock& events);
  void add_memory(const LoggedCall& logged, const Arguments& arguments, bool has_returned,
                  EventBlock& events);
  void add_descriptors(const LoggedCall& logged, bool is_return, EventBlock& events) const;

  const CallTable* calls_;
  Contents* contents_;
  SourceContext context_;
  // By the index of a call, or 0 until it has its probes.
  std::array<std::uint32_t, CallIndex::max_calls> numbers_ = {};
  bool has_told_of_stand_ins_ = false;
  bool wants_paths_ = false;
  // If no clause does, the only memory that is wanted is the path of an exec.
  bool reads_memory_ = false;
  Column number_column_;
  Column path_column_;
  Column is_new_column_;
  Column protocol_column_;
  Column local_column_;
  Column peer_column_;
  LoggedString string_;
};

}  // namespace dtq::strace
