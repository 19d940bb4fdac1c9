// What the readers of perf script text, ftrace text, trace.dat and CTF share. Each learns its
// trace's types from the events themselves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/input/byte_buffer.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/kernel/learned_format.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq::kernel {

// All of an event but its own words or fields.
struct Occurrence : EventHeader {
  // Empty if the trace does not give it.
  std::string_view task_name = {};
  // In the form of stack_text.h.
  std::optional<std::string_view> stack = {};
  std::optional<std::string_view> user_stack = {};

  void set_task(TaskId task) {
    pid = task.pid;
    tid = task.tid;
  }
};

// Adds a line to a stack. `function` may end in "+0x1c". Without one, the frame shows `offset`.
void append_frame(std::string& stack, std::string_view module, std::string_view function,
                  std::uint64_t offset);

using Advice = decltype(Contents::advice);

// Of a trace that covers the whole system, and whose order is not known.
Contents learned_contents(std::string name, std::string format, Advice advice);
// For a trace that seems to be in order: lets its events fire while it is being read.
void expect_order(Contents& contents, const SourceContext& context);
EventType tracepoint_type(TracepointFormat format);

class EventWriter {
 public:
  static constexpr std::size_t max_types = 8192;

  EventWriter(Contents& contents, TraceReport& report)
      : contents_(&contents), report_(&report), input_(contents.name) {}
  // For a copy of a decoder.
  EventWriter copy(TraceReport& report) const;

  // Comes before a decoder changes what it knows, or relies on an earlier record. In a copy it
  // throws Error, which leaves the block to the original.
  void note_lesson();
  // The same, for a change to the Contents.
  Contents& learn();
  std::uint64_t lessons() const { return lessons_; }

  // Gives the type's number, which may be that of an earlier one with its name and role. A type
  // without fields learns them from its events. Throws Error past `max_types`.
  std::uint32_t add_type(EventType type);
  // What Contents::version was when the type last changed.
  std::uint64_t version_of(std::uint32_t type) const { return types_[type].version; }

  // Where the next events go.
  void aim(EventBlock& events) { events_ = &events; }
  void add(EventKind kind, const Occurrence& event, std::initializer_list<Word> words = {},
           std::initializer_list<Part> parts = {}) {
    add(kind, event, std::span(words), parts);
  }
  void add(EventKind kind, const Occurrence& event, std::span<const Word> words,
           std::initializer_list<Part> parts = {});
  void add_tracepoint(std::uint32_t type, const Occurrence& event, std::string_view payload);
  void add_tracepoint(std::uint32_t type, const Occurrence& event, std::span<const Value> values);
  // For an event of the type that is told in another way.
  void count(std::uint32_t type) { events_->skipped_types.add(type); }
  // Tells which process a thread is in, at no time.
  void mention(TaskId task) {
    events_->add({.pid = task.pid, .tid = task.tid, .kind = task_mentioned});
  }

  void report_loss(Loss kind, std::string_view place, std::string_view cause, std::uint64_t count) {
    report_->add_loss(kind, input_, place, cause, count);
  }
  void notice(const Notice& notice) { report_->add_notice(notice.about(input_)); }

 private:
  struct Type {
    std::size_t fixed_size;
    std::uint64_t version;
    LearnedFormat learned = {};
  };

  void add_context(const Occurrence& event);

  // Null in a copy.
  Contents* contents_;
  TraceReport* report_;
  std::string input_;
  std::vector<Type> types_;
  std::uint64_t lessons_ = 0;
  EventBlock* events_ = nullptr;
  ByteBuffer payload_;
};

}  // namespace dtq::kernel
