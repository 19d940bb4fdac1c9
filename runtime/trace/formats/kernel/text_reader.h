// What the readers of ftrace's and perf script's text share: lines, and those that are no event.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "runtime/base/input/input.h"
#include "runtime/base/input/line_reader.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/kernel/event_text.h"
#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/formats/kernel/recent_leaders.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/reader.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::kernel {

class TextDecoder : public EventDecoder {
 public:
  // The kernel prints at most a page or two for an event, and perf a demangled name for a frame.
  static constexpr std::size_t max_line = std::size_t{32} << 10;
  static constexpr std::size_t max_stack = std::size_t{1} << 20;

  // Throws Error.
  TextDecoder(Input& input, Contents& contents, TraceReport& report);
  TextDecoder(const TextDecoder& original, Input& input, TraceReport& report);

  ReadStatus decode(EventBlock& events, std::uint64_t until) final;
  std::uint64_t lessons() const final { return writer_.lessons(); }
  // From the first line that begins an event up to the last.
  std::string_view find_records(std::string_view block) const final;
  void end_record(EventBlock& events) final;
  void rest(EventBlock& events, bool is_silent) final;

  void start(const CapturePlan& plan) { tracepoints_.start(plan, writer_); }
  // Tells how much sorting the events need. Nothing must have been decoded.
  void judge_order(Contents& contents, const SourceContext& context) const;

 protected:
  // Nothing unless the line begins an event, whatever comes before it.
  virtual std::optional<Time> time_of_event(std::string_view line) const = 0;
  // The line has no blanks at its end. False if it is not understood.
  virtual bool take_line(std::string_view line) = 0;
  // No more lines belong to the event that has begun.
  virtual void end_event() = 0;
  // Whether more of them are sure to come, however long that takes.
  virtual bool awaits_lines() const { return false; }
  // Whether lines that are not understood are to be expected here, and mean nothing.
  virtual bool is_outside_trace() const { return false; }

  EventWriter& writer() { return writer_; }
  EventText& tracepoints() { return tracepoints_; }
  RecentLeaders& leaders() { return leaders_; }
  void report_loss(Loss kind, std::string_view cause, std::uint64_t count = 1);
  void skip_line(std::uint64_t number);
  // Lines before the first event are no damage: a title, a prompt, or the rest of a cut line.
  void note_event() { learn(has_seen_event_); }
  bool has_seen_event() const { return has_seen_event_; }
  void learn(bool& fact) {
    if (!fact) [[unlikely]] {
      writer_.note_lesson();
      fact = true;
    }
  }

 private:
  bool seems_in_order(std::uint64_t size) const;
  void account_for(const Line& line);
  void finish();

  LineReader lines_;
  EventWriter writer_;
  EventText tracepoints_;
  RecentLeaders leaders_;
  std::uint64_t first_stray_line_ = 0;
  std::uint64_t stray_lines_ = 0;
  bool has_seen_event_ = false;
};

template <typename Decoder>
class TextReader : public Reader {
 public:
  TextReader(Input input, Contents known, const SourceContext& context)
      : input_(std::move(input)), decoder_(input_, contents = std::move(known), context.report) {
    decoder_.judge_order(contents, context);
  }

  Decoder& decoder() final { return decoder_; }
  void start(const CapturePlan& plan) final { decoder_.start(plan); }

 private:
  Input input_;
  Decoder decoder_;
};

// "1583.765274", with up to nine decimals.
inline std::optional<Time> parse_seconds(std::string_view text) {
  constexpr Time max_seconds = 9'000'000'000;
  const std::optional<Time> seconds = parse_as<Time>(take_while(text, is_digit));
  const std::optional<Time> fraction =
      take(text, ".") ? records::parse_decimals(text) : std::nullopt;
  if (!seconds || *seconds > max_seconds || !fraction) {
    return std::nullopt;
  }
  return (*seconds * 1'000'000'000) + *fraction;
}

// Whether one of the first lines passes the test. An unfinished last line is left out unless
// `is_whole`.
bool any_line(std::string_view head, bool is_whole, bool (*test)(std::string_view line));

// For recognition: false where what looks like an event is quoted in a line of another format.
bool is_likely_task_name(std::string_view name);

}  // namespace dtq::kernel
