// Reads ftrace's text: the files `trace` and `trace_pipe`, `trace-cmd report`, and Android's
// systrace, which may be wrapped in a web page.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/input/lines_ahead.h"
#include "runtime/trace/formats/ftrace/line_syntax.h"
#include "runtime/trace/formats/kernel/event_packer.h"
#include "runtime/trace/formats/kernel/event_text.h"
#include "runtime/trace/formats/kernel/text_reader.h"

namespace dtq::ftrace {

class FtraceReader : public kernel::TextReader {
 public:
  FtraceReader(Input input, bool is_web_page)
      : TextReader(std::move(input)), is_web_page_(is_web_page), is_in_trace_(!is_web_page) {}

  void rest(kernel::EventStore& store) override { end_event(store); }
  void share_work(std::size_t jobs) override;

 private:
  // A "<stack trace>" whose frames are being read.
  struct StackEntry {
    kernel::Event event;
    std::string task_name;
    bool is_user;
    std::string frames = {};
  };

  struct DecodedLines {
    struct Line {
      std::optional<EventLine> event;
      kernel::PackedEvent packed = {};
    };

    kernel::EventPacker packer;
    std::vector<Line> lines;

    void decode(const WholeLines& whole);
  };
  using Ahead = LinesAhead<DecodedLines>;

  std::optional<std::size_t> find_decoded() override;
  const DecodedLines::Line& decoded_line() const { return decoded_.decoded->lines[decoded_.index]; }
  bool take_line(std::string_view line, kernel::EventStore& store) override;
  void end_event(kernel::EventStore& store) override;
  bool is_outside_trace() const override { return !is_in_trace_; }

  bool take_page_line(std::string_view& line);
  void take_comment(std::string_view line, kernel::EventStore& store);
  bool take_lost_events(std::string_view line, kernel::EventStore& store);
  void take_event(const EventLine& line, kernel::EventStore& store);
  void begin_stack(const kernel::Event& event, const Entry& entry);
  void take_function(const EventLine& line, kernel::EventStore& store);
  void take_frame(std::string_view text);

  bool is_web_page_;
  bool is_in_trace_;
  bool has_told_of_ticks_ = false;
  kernel::EventText events_;
  std::optional<StackEntry> stack_;
  kernel::Kind* function_kind_ = nullptr;
  std::string name_;
  std::optional<Ahead> ahead_;
  // The line at hand, if another thread has decoded it.
  Ahead::Found decoded_;
};

}  // namespace dtq::ftrace
