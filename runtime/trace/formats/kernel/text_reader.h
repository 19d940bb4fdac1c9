// What the readers of ftrace's and perf script's text share: lines, and those that are no event.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/trace/formats/kernel/kernel_source.h"

namespace dtq::kernel {

class TextReader : public Reader {
 public:
  // The kernel prints at most a page or two for an event, and perf a demangled name for a frame.
  static constexpr std::size_t max_line = std::size_t{32} << 10;
  static constexpr std::size_t max_stack = std::size_t{1} << 20;

  // Throws Error.
  explicit TextReader(Input input);

  ReadStatus read(EventStore& store) final;
  const Input* stream() const final { return input_.is_stream() ? &input_ : nullptr; }

  // What take_line() is given of a line, if it is given any.
  static std::optional<std::string_view> text_of(std::string_view line);

 protected:
  Input& input() { return input_; }
  // Comes before each line. If another thread has decoded that, gives its length up to the LF.
  virtual std::optional<std::size_t> find_decoded() = 0;
  // The line has no blanks at its end. False if it is not understood.
  virtual bool take_line(std::string_view line, EventStore& store) = 0;
  // No more lines belong to the event that has begun.
  virtual void end_event(EventStore& store) = 0;
  // Whether lines that are not understood are to be expected here, and mean nothing.
  virtual bool is_outside_trace() const { return false; }

  void report_loss(Loss kind, std::string_view cause, EventStore& store,
                   std::uint64_t count = 1) const;
  std::uint64_t line_number() const { return line_number_; }
  void skip_line(std::uint64_t number, EventStore& store);
  // Lines before the first event are no damage: a title, a prompt, or the rest of a cut line.
  void note_event() { has_seen_event_ = true; }

 private:
  void account_for(const Line& line, EventStore& store);
  void finish(EventStore& store);

  Input input_;
  LineReader lines_;
  std::uint64_t line_number_ = 0;
  std::uint64_t first_stray_line_ = 0;
  std::uint64_t stray_lines_ = 0;
  bool has_seen_event_ = false;
};

// Whether one of the first lines passes the test. An unfinished last line is left out unless
// `is_whole`.
bool any_line(std::string_view head, bool is_whole, bool (*test)(std::string_view line));

// For recognition: false where what looks like an event is quoted in a line of another format.
bool is_likely_task_name(std::string_view name);

}  // namespace dtq::kernel
