// Makes the events of threads' lives from their calls, and tells what the log lacks of those.
//
// A child's lines can come before the line that says whose child it is, and its first call before
// or after that one's return. So births are worked out in time order, once no line can change them.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/abi/capture_plan.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/strace/call_events.h"
#include "runtime/trace/formats/strace/call_table.h"
#include "runtime/trace/formats/strace/record.h"
#include "runtime/trace/formats/strace/survey.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/source.h"

namespace dtq::strace {

class ProcessTracker {
 public:
  ProcessTracker(std::string input, FirstThread first, const SourceContext& context)
      : input_(std::move(input)), first_(first), context_(context) {}

  // Whether such a call must come with its text.
  static constexpr bool needs_text(Role role) {
    return creates_thread(role) || replaces_program(role) || role == Role::prctl ||
           role == Role::kill || role == Role::tgkill;
  }

  void start(const CapturePlan& plan);
  void finish(ProbeFilter& filter);
  // A process cannot exit without a call.
  bool lacks_exit_calls() const { return has_seen_exit_ && !has_seen_exit_call_; }

  void look_at(const Record& record) {
    if (opening_ < Opening::settled || is_first_nameless_) [[unlikely]] {
      follow_opening(record);
    }
  }
  // The header is just before that of the thread's first event.
  void appeared(const EventHeader& header) { add_step({Step::appearance, header}); }
  // The name is as -Y logs it.
  void named(const EventHeader& header, std::string_view name, EventBlock& events);
  void exiting(const EventHeader& entry, const Call& call);
  // Comes before the event of the return.
  void returning(const LoggedCall& logged, EventBlock& events);
  void signalled() { has_seen_signal_ = true; }
  void exited(const EventHeader& header, int status);
  // All that happened up to `key` has been told.
  void settle(EventKey key, EventBlock& events);

 private:
  struct Step {
    enum Kind : std::uint8_t { appearance, fork_entry, fork_return, exit_call, exit_group, exit };
    Kind kind;
    EventHeader header;
    // The rest is of a fork.
    std::int32_t child = 0;
    Word flags = 0;
    std::string stack = {};
  };
  // It is forgotten once the call has returned and the thread has appeared, in either order.
  struct Birth {
    Step fork;
    std::int32_t pid;
    bool has_returned = false;
    bool has_appeared = false;
  };
  struct Life {
    std::int32_t pid;
    EventKey start;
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

  void add_step(Step step);
  static void announce(const Step& fork, EventHeader moment, bool is_known, EventBlock& events);
  void take_step(const Step& step, EventBlock& events);
  void admit(const EventHeader& header, EventBlock& events);
  std::int32_t process_of_stranger(std::int32_t tid);
  void add_name(const EventHeader& header, std::optional<std::string_view> name,
                EventBlock& events);
  void follow_opening(const Record& record);
  bool lacks_end() const;
  void explain_unknown_name();
  void explain_if_no_id(std::int32_t tid);
  void explain_ids(const Notice& assumption);

  std::string input_;
  FirstThread first_;
  SourceContext context_;
  // In order of time.
  std::deque<Step> steps_;
  boost::unordered_flat_map<std::int32_t, Birth> births_;
  boost::unordered_flat_map<std::int32_t, Life> lives_;
  // The processes that began in the log, until they call exit_group or are reported gone.
  boost::unordered_flat_set<std::int32_t> running_;
  bool are_names_to_explain_ = false;
  bool are_ids_to_explain_ = false;
  bool is_first_nameless_ = false;
  bool has_seen_name_ = false;
  bool has_seen_exit_call_ = false;
  bool has_seen_exit_ = false;
  bool has_seen_signal_ = false;
  bool has_seen_stranger_ = false;
  Opening opening_ = Opening::unread;
  std::int32_t command_ = 0;
};

}  // namespace dtq::strace
