#include "runtime/trace/formats/text_logs/text_records.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <string>

#include "runtime/base/error.h"
#include "runtime/base/input/byte_buffer.h"
#include "runtime/base/input/line_reader.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/trace/formats/records/json_stream.h"
#include "runtime/trace/formats/text_logs/text_formats.h"

namespace dtq::text_logs {
namespace {

using Outcome = Syntax::Outcome;

bool is_blank_line(std::string_view line) {
  return std::ranges::all_of(line, is_space);
}

std::string_view without_line_end(std::string_view line) {
  take_suffix(line, "\r");
  return line;
}

class TextRecords final : public logs::RecordReader {
 public:
  TextRecords(const Kind& kind, Input& input, const Setting& setting)
      : RecordReader(input, setting.table, setting.report),
        kind_(kind),
        syntax_(kind.make_syntax(setting)),
        has_continuations_(syntax_->has_continuations()) {}

  ReadStatus next() override {
    // The input says `pending` only once for one silence, and has said it within the last record.
    if (!is_open_ && std::exchange(has_said_pending_, false)) {
      return ReadStatus::pending;
    }
    const ReadStatus status = is_open_ ? ReadStatus::ready : begin_record();
    return is_open_ ? read_continuations() : status;
  }

  records::Place place() const override { return {"line", number_}; }
  bool is_within_record() const override { return is_open_ || syntax_->holds_pieces(); }
  bool may_end_with_silence() const override { return is_open_; }

  // Only the line that follows a record shows that it is whole.
  std::string_view whole_records(std::string_view lines) const override {
    for (std::string_view rest = lines; has_continuations_ && !lines.empty(); lines = rest) {
      if (!continues(take_until(rest, "\n"))) {
        break;
      }
    }
    while (has_continuations_ && take_suffix(lines, "\n") &&
           continues(take_suffix_while(lines, [](char c) { return c != '\n'; }))) {
    }
    return lines;
  }

 private:
  // The writer of a pipe gets this long to go on with a record.
  static constexpr std::chrono::milliseconds patience{500};

  bool continues(std::string_view line) const {
    return is_blank_line(line) || syntax_->continues(without_line_end(line));
  }

  ReadStatus begin_record() {
    Line line;
    ReadStatus status = lines_.next(line);
    for (; status == ReadStatus::ready; status = lines_.next(line)) {
      number_ = line.number;
      if (const bool may_go_on = has_continuations_ && !is_at_record();
          take_first_line(line, may_go_on)) {
        is_open_ = may_go_on;
        return status;
      }
    }
    if (status == ReadStatus::ended && syntax_->holds_pieces()) {
      syntax_->give_up_pieces();
      return ReadStatus::ready;
    }
    if (status == ReadStatus::ended) {
      records::report_end(input_, table_, report_);
    }
    return status;
  }

  // Whether the window begins with a whole line that is no part of the record before it.
  bool is_at_record() const {
    const std::size_t end = input_.window().find('\n');
    return end != std::string_view::npos && !continues({input_.window().data(), end});
  }

  bool take_first_line(const Line& line, bool may_go_on) {
    if (line.is_too_long) {
      report_long_line();
      return false;
    }
    const bool is_cut = !line.is_terminated && (input_.was_stopped() || input_.damage());
    if (is_cut || (!kind_.has_blank_records && is_blank_line(line.text))) {
      return false;
    }
    const Outcome outcome = syntax_->read(may_go_on ? keep(line.text) : line.text);
    if (outcome == Outcome::mismatch) {
      report_mismatch(line.text);
    }
    return outcome == Outcome::record;
  }

  // The input's window moves on while the record's other lines are read.
  std::string_view keep(std::string_view line) {
    start_ = input_.offset() - line.size();
    blank_lines_ = 0;
    first_line_.clear();
    line.copy(first_line_.extend(line.size() + Input::padding), line.size());
    return {first_line_.data(), line.size()};
  }

  // A report keeps only the first place, and a pattern may be meant to pass over most lines.
  [[gnu::noinline]] void report_mismatch(std::string_view line) {
    const std::string where = std::exchange(has_shown_mismatch_, true)
                                  ? ""
                                  : fmt::format("{} (`{}`)", place().text(), shown_line(line));
    report_.add_loss(Loss::records_damaged, input_.name(), where, kind_.mismatch);
  }

  ReadStatus read_continuations() {
    while (true) {
      const ReadStatus status = await_line();
      if (status == ReadStatus::pending) {
        return status;
      }
      if (status == ReadStatus::ended || !take_continuation()) {
        is_open_ = false;
        return ReadStatus::ready;
      }
    }
  }

  // Gets the next line into the window. Says `ended` if the record can have no more.
  ReadStatus await_line() {
    while (!contains(input_.window(), "\n")) {
      if (has_whole_records_ || input_.window().size() > LineReader::max_length ||
          (has_said_pending_ && input_.window().empty() && !input_.wait(patience))) {
        return ReadStatus::ended;
      }
      const ReadStatus status = input_.await_more();
      has_said_pending_ = status == ReadStatus::pending;
      if (status != ReadStatus::ready) {
        return status == ReadStatus::ended && !input_.window().empty() ? ReadStatus::ready : status;
      }
    }
    return ReadStatus::ready;
  }

  bool take_continuation() {
    std::string_view window = input_.window();
    const std::string_view text = take_until(window, "\n");
    if (!continues(text) || input_.offset() + text.size() - start_ > LineReader::max_length) {
      return false;
    }
    if (is_blank_line(text)) {
      ++blank_lines_;
    } else {
      for (; blank_lines_ > 0; --blank_lines_) {
        syntax_->add("");
      }
      syntax_->add(without_line_end(text));
    }
    input_.consume(input_.window().size() - window.size());
    input_.count_lines(1);
    return true;
  }

  const Kind& kind_;
  std::unique_ptr<Syntax> syntax_;
  bool has_continuations_;
  LineReader lines_{input_};
  std::uint64_t number_ = 0;
  bool has_shown_mismatch_ = false;

  // These are about a record that may have more lines.
  bool is_open_ = false;
  bool has_said_pending_ = false;
  ByteBuffer first_line_;
  std::uint64_t start_ = 0;
  // They count only if more text follows.
  std::size_t blank_lines_ = 0;
};

}  // namespace

// A program may print a banner before its log begins. But a table may also have a few lines like a
// log's above it, so the last that has come must be part of a record.
bool is_log_of(const Kind& kind, std::string_view head, bool is_whole) {
  constexpr std::size_t most_lines = 1000;
  records::FieldTable table;
  TraceReport unheard;
  const ReadOptions options;
  const std::unique_ptr<Syntax> syntax = kind.make_syntax({table, options, unheard});
  std::size_t records = 0;
  std::size_t others = 0;
  bool is_last_sure = false;
  for (std::size_t count = 0; count < most_lines && !head.empty(); ++count) {
    if (!is_whole && !contains(head, "\n")) {
      break;
    }
    const std::string_view line = without_line_end(take_until(head, "\n"));
    if (is_blank_line(line) || (records > 0 && syntax->continues(line))) {
      is_last_sure &= line.empty() || is_blank(line[0]);
      continue;
    }
    const Outcome outcome = syntax->read(line);
    is_last_sure = outcome == Outcome::record || outcome == Outcome::piece;
    records += is_last_sure && syntax->is_typical() ? 1 : 0;
    others += outcome == Outcome::mismatch || (is_last_sure && !syntax->is_typical()) ? 1 : 0;
  }
  return records > 0 && records >= others && (is_whole || is_last_sure);
}

std::unique_ptr<Reader> open(const Kind& kind, Input input, const SourceContext& context) {
  if (!contains(input.window(), "\n") && contains(trimmed(input.window()), "\r")) {
    throw Error(fmt::format(R"(the lines of {} end with CR alone; convert it with `tr '\r' '\n'`)",
                            input.name()));
  }
  ReadOptions options = or_defaults(context.read_options);
  options.may_lack_year = true;
  if (kind.complete != nullptr) {
    kind.complete(options, input.window());
  }
  const auto make_reader = [&kind, options](Input& from, records::FieldTable& table,
                                            TraceReport& report) {
    return std::make_unique<TextRecords>(kind, from, Setting{table, options, report});
  };
  return logs::open_log(std::move(input), make_reader, kind.names, options, context);
}

}  // namespace dtq::text_logs

std::string dtq::shown_line(std::string_view line) {
  constexpr std::size_t longest = 120;
  return visible(records::excerpt(line, longest));
}
