#include "runtime/trace/formats/kernel/event_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <iterator>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/trace/model/read_options.h"

namespace dtq::kernel {
namespace {

void append_name(std::string& stack, std::string_view name) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  if (std::ranges::all_of(name, is_plain)) {
    stack += name;
  } else {
    stack += visible(name);
  }
}

}  // namespace

void append_frame(std::string& stack, std::string_view module, std::string_view function,
                  std::uint64_t offset) {
  if (!module.empty()) {
    append_name(stack, module);
    stack += '`';
  }
  take_suffix(function, "+0x0");
  if (function.empty()) {
    fmt::format_to(std::back_inserter(stack), "{:#x}", offset);
  } else {
    append_name(stack, function);
  }
  stack += '\n';
}

Contents learned_contents(std::string name, std::string format, Advice advice) {
  return {.name = std::move(name),
          .info = {.format = std::move(format), .has_timestamps = true},
          .advice = advice,
          .patience = std::chrono::milliseconds(100),
          .tasks = {.is_system_wide = true},
          .is_learned = true};
}

// With less memory than the window, only a full sort is safe.
void expect_order(Contents& contents, const SourceContext& context) {
  contents.window = std::size_t{16} << 20;
  if (or_defaults(context.read_options).sort_memory.value_or(contents.window) >= contents.window) {
    contents.arrival = Arrival::nearly_sorted;
    contents.late_cause = "far out of order; with --sort-memory 8M the whole file is sorted first";
  }
}

EventType tracepoint_type(TracepointFormat format) {
  const bool is_switch = format.name == "sched_switch";
  return {.name = {"event", format.group, "", format.name},
          .format = std::move(format),
          .marks_departure = is_switch};
}

EventWriter EventWriter::copy(TraceReport& report) const {
  EventWriter copy(*contents_, report);
  copy.contents_ = nullptr;
  copy.types_ = types_;
  copy.lessons_ = lessons_;
  return copy;
}

void EventWriter::note_lesson() {
  ++lessons_;
  if (contents_ == nullptr) {
    throw Error("a copy of a decoder cannot learn");
  }
}

Contents& EventWriter::learn() {
  note_lesson();
  ++contents_->version;
  return *contents_;
}

std::uint32_t EventWriter::add_type(EventType type) {
  std::deque<EventType>& types = learn().types;
  const std::size_t fixed_size = type.format.fixed_size();
  for (std::uint32_t number = 0; number < types.size() && fixed_size == 0; ++number) {
    const EventType& other = types[number];
    if (other.name.name == type.name.name && other.name == type.name && other.role == type.role &&
        other.fires_event == type.fires_event && types_[number].fixed_size == 0) {
      return number;
    }
  }
  if (types.size() == max_types) {
    throw Error(fmt::format("{} has more than {} kinds of event, which is more than dtq reads",
                            input_, max_types));
  }
  types.push_back(std::move(type));
  types_.push_back({fixed_size, contents_->version});
  return static_cast<std::uint32_t>(types.size() - 1);
}

void EventWriter::add(EventKind kind, const Occurrence& event, std::span<const Word> words,
                      std::initializer_list<Part> parts) {
  EventHeader header = event.as(kind, event.number);
  header.missing = event.missing;
  events_->add(header, words);
  for (const Part& part : parts) {
    events_->add_part(part);
  }
  add_context(event);
}

[[gnu::always_inline]] inline void EventWriter::add_context(const Occurrence& event) {
  constexpr std::size_t max_name = 255;
  events_->observe(event.time);
  events_->add_part({name_part, event.task_name.substr(0, max_name)});
  if (event.stack) {
    events_->add_part({kernel_frames_part, *event.stack});
  }
  if (event.user_stack) {
    events_->add_part({user_frames_part, *event.user_stack});
  }
}

void EventWriter::add_tracepoint(std::uint32_t type, const Occurrence& event,
                                 std::string_view payload) {
  EventHeader header = event.as(tracepoint_hit, type);
  header.flags |= payload.size() < types_[type].fixed_size ? lacks_fields : 0;
  events_->add(header);
  events_->add_part({payload_part, payload});
  add_context(event);
}

void EventWriter::add_tracepoint(std::uint32_t type, const Occurrence& event,
                                 std::span<const Value> values) {
  LearnedFormat& learned = types_[type].learned;
  if (!learned.place(values)) [[unlikely]] {
    learned.learn(values, learn().types[type].format);
    types_[type].version = contents_->version;
  }
  if (!learned.pack(values, payload_)) [[unlikely]] {
    note_lesson();
    notice(Notice::remark("fields-left-out",
                          "`{}` has over {} fields or {} KiB of text; the rest of them are missing",
                          contents_->types[type].format.name, LearnedFormat::max_fields,
                          LearnedFormat::max_text >> 10));
  }
  add_tracepoint(type, event, payload_.bytes());
}

}  // namespace dtq::kernel
