#include "runtime/trace/formats/csv/csv_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/base/input/lines_ahead.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/formats/csv/dialect.h"
#include "runtime/trace/formats/csv/header.h"
#include "runtime/trace/formats/csv/row_splitter.h"
#include "runtime/trace/formats/logs/log_source.h"
#include "runtime/trace/formats/records/record_block.h"

namespace dtq {
namespace {

using csv::Header;
using csv::RowSplitter;

constexpr std::size_t max_row_length = LineReader::max_length;

// The window is the head that was recognised.
csv::Dialect dialect_of(const Input& input) {
  const std::optional<csv::Dialect> dialect = csv::find_dialect(input.window(), false);
  return dialect ? *dialect : csv::find_dialect(input.window(), true).value();
}

// The lines of a block that are each a whole record, should they prove to begin a row.
struct PlainRows {
  const Header* header = nullptr;
  char delimiter = 0;
  std::vector<Header::Column> columns;
  records::RecordBlock records;

  void decode(const WholeLines& lines) {
    RowSplitter row(delimiter);
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const std::string_view text = lines.with_line_end(line);
      const bool is_record =
          row.split(text, false) == RowSplitter::Outcome::row && row.length() == text.size() &&
          header->judge(row) == Header::Verdict::record &&
          std::ranges::none_of(
              columns, [&](const Header::Column& column) { return row.is_copy(column.index); });
      if (is_record) {
        header->set_fields(row, columns, records);
      }
      records.end_line(is_record);
    }
  }
};

class CsvRecords final : public logs::RecordReader {
 public:
  CsvRecords(Input& input, records::FieldTable& table, TraceReport& report,
             const csv::Dialect& dialect)
      : input_(input),
        table_(table),
        report_(report),
        header_(dialect.headings, table),
        delimiter_(dialect.delimiter),
        splitter_(dialect.delimiter),
        next_line_(dialect.header_lines + 1) {
    input.skip(dialect.header_end);
    if (dialect.title_rows > 0) {
      report.add_notice(Notice::remark(
          "header-line", "{}: the header is on line {}; what is above it was passed over",
          input.name(), dialect.header_lines));
    }
  }

  ReadStatus next() override {
    if (ahead_) {
      const auto found = ahead_->find();
      if (found && found.decoded->records.load(found.index, table_)) [[likely]] {
        input_.consume(found.length + 1);
        line_ = next_line_++;
        last_ = '\n';
        return ReadStatus::ready;
      }
    }
    ReadStatus status = next_row();
    while (status == ReadStatus::ready && !take_row()) {
      status = next_row();
    }
    if (status == ReadStatus::ended && input_.damage()) {
      report_.add_loss(Loss::input_truncated, input_.name(), "", *input_.damage(), 0);
    }
    return status;
  }

  records::Place place() const override { return {"line", line_}; }

  void share_work(std::size_t jobs) override {
    ahead_.emplace(input_, jobs, [this](PlainRows& rows) {
      rows.header = &header_;
      rows.delimiter = delimiter_;
      rows.columns = wanted_columns();
      rows.records.clear(table_.version());
    });
  }

 private:
  const std::vector<Header::Column>& wanted_columns() {
    if (std::exchange(columns_version_, table_.version()) != table_.version()) {
      columns_ = header_.wanted_columns(table_);
    }
    return columns_;
  }

  ReadStatus next_row() {
    while (!input_.window().empty() || !has_ended_) {
      const bool is_too_long = input_.window().size() > max_row_length;
      const RowSplitter::Outcome outcome =
          splitter_.split(input_.window(), has_ended_ || is_too_long);
      if (outcome == RowSplitter::Outcome::needs_more) {
        if (!read_more()) {
          return ReadStatus::pending;
        }
      } else if (consume_row(outcome)) {
        return ReadStatus::ready;
      }
    }
    return ReadStatus::ended;
  }

  // False, once, in place of waiting for a pipe's writer.
  bool read_more() {
    if (!std::exchange(has_said_pending_, false) && input_.would_block()) {
      has_said_pending_ = true;
      return false;
    }
    // A row is split anew after each read, so a long one must not grow in small steps.
    constexpr std::size_t long_row = std::size_t{256} << 10;
    const std::size_t size = input_.window().size();
    has_ended_ = !input_.fill(size < long_row ? size + 1 : std::min(2 * size, max_row_length + 1));
    return true;
  }

  // Says whether the row is whole.
  bool consume_row(RowSplitter::Outcome outcome) {
    const std::size_t length = splitter_.length();
    const char last = input_.window()[length - 1];
    const bool is_terminated = last == '\n' || last == '\r';
    const bool is_rest_of_line = std::exchange(is_within_line_, !is_terminated);
    const bool is_half_of_crlf = std::exchange(last_, last) == '\r' && length == 1 && last == '\n';
    input_.consume(length);
    line_ = next_line_;
    next_line_ += is_terminated && !is_half_of_crlf ? splitter_.line_count() : 0;
    if (is_rest_of_line || (!is_terminated && (input_.was_stopped() || input_.damage()))) {
      return false;
    }
    if (length > max_row_length) {
      return skip(fmt::format("a row of over {} MiB", max_row_length >> 20));
    }
    return outcome == RowSplitter::Outcome::row || skip("a quote that is never closed");
  }

  bool take_row() {
    const Header::Verdict verdict = header_.judge(splitter_);
    if (verdict != Header::Verdict::record) {
      return verdict == Header::Verdict::misfit &&
             skip(fmt::format("a row that does not have the header's {}",
                              counted(header_.least_width(), "column")));
    }
    table_.begin_record();
    header_.set_fields(splitter_, wanted_columns(), table_);
    return true;
  }

  bool skip(std::string_view cause) {
    report_.add_loss(is_within_line_ && has_ended_ ? Loss::input_truncated : Loss::records_damaged,
                     input_.name(), place().text(), cause);
    return false;
  }

  Input& input_;
  records::FieldTable& table_;
  TraceReport& report_;
  Header header_;
  char delimiter_;
  std::vector<Header::Column> columns_;
  std::optional<std::uint64_t> columns_version_;
  RowSplitter splitter_;
  std::uint64_t line_ = 0;
  std::uint64_t next_line_;
  char last_ = '\n';
  bool is_within_line_ = false;
  bool has_ended_ = false;
  bool has_said_pending_ = false;
  std::optional<LinesAhead<PlainRows>> ahead_;
};

bool recognises(std::string_view head, bool is_whole) {
  return csv::find_dialect(head, is_whole).has_value();
}

std::unique_ptr<Source> open(Input input, const SourceContext& context) {
  const csv::Dialect dialect = dialect_of(input);
  ReadOptions options = or_defaults(context.read_options);
  options.decimal_mark = options.decimal_mark != 0 ? options.decimal_mark : dialect.decimal_mark;
  const auto make_reader = [dialect](Input& from, records::FieldTable& table, TraceReport& report) {
    return std::make_unique<CsvRecords>(from, table, report, dialect);
  };
  return logs::open_log(std::move(input), make_reader, "CSV file", options, context);
}

}  // namespace

Format csv_format() {
  return {"CSV", recognises, open};
}

}  // namespace dtq
