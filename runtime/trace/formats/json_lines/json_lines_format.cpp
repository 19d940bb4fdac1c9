#include "runtime/trace/formats/json_lines/json_lines_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "runtime/base/input/lines_ahead.h"
#include "runtime/trace/formats/logs/log_source.h"
#include "runtime/trace/formats/records/json_stream.h"

namespace dtq {
namespace {

// Blank, a comment, or the fence that Markdown puts around code.
bool is_filler(std::string_view line) {
  return line.empty() || line.starts_with('#') || line.starts_with("//") || line.starts_with("```");
}

// Without white space, a trailing comma, or the separator that RFC 7464 puts first.
std::string_view record_in(std::string_view line) {
  line = trimmed(line.substr(line.starts_with('\x1e') ? 1 : 0));
  return line.ends_with(',') ? line.substr(0, line.size() - 1) : line;
}

bool begins_object(std::string_view text) {
  const std::string_view inside = trimmed(text.substr(text.empty() ? 0 : 1));
  if (!text.starts_with('{') || !inside.starts_with('"')) {
    return text.starts_with('{') && inside.starts_with('}');
  }
  return trimmed(inside.substr(records::json_length(inside).value_or(0))).starts_with(':');
}

// Whether the text is an array of objects, or objects that are not one to a line, as jq prints
// them.
bool is_object_stream(std::string_view head) {
  head = trimmed(head);
  const bool is_array = head.starts_with('[');
  head = trimmed(head.substr(is_array ? 1 : 0));
  const std::optional<std::size_t> length =
      begins_object(head) ? records::json_length(head) : std::nullopt;
  if (!length || is_array) {
    return length.has_value();
  }
  const std::size_t next = head.find_first_not_of(", \t\r\n", *length);
  const std::size_t line_end = head.find('\n');
  return next != std::string_view::npos && head[next] == '{' &&
         (line_end < *length || line_end > next);
}

// A program may print a banner before its log begins. But strace's lines, which have ") = ", may
// also come between those of a program that prints JSON.
bool is_json_lines(std::string_view head, bool is_whole) {
  std::size_t objects = 0;
  std::size_t others = 0;
  while (!head.empty() && (is_whole || head.find('\n') != std::string_view::npos)) {
    const std::size_t end = std::min(head.find('\n'), head.size());
    const std::string_view line = record_in(head.substr(0, end));
    const bool is_cut = end == head.size() && line.size() > (std::size_t{512} << 10);
    if (begins_object(line) && (is_cut || records::json_length(line) == line.size())) {
      ++objects;
    } else if (line.find(") = ") != std::string_view::npos) {
      return false;
    } else if (!is_filler(line)) {
      ++others;
    }
    if (objects > 0 && others == 0) {
      return true;
    }
    head.remove_prefix(std::min(end + 1, head.size()));
  }
  return objects > 0 && objects >= others;
}

// The lines of a block whose shapes the parser had met when the block was read.
struct KnownLines {
  std::shared_ptr<const records::JsonShapes> shapes;
  records::RecordBlock records;

  void decode(const WholeLines& lines) {
    records.clear(shapes->version());
    for (std::size_t line = 0; line < lines.size(); ++line) {
      records.end_line(shapes->match(record_in(lines[line]), records));
    }
  }
};

class LineRecords final : public logs::RecordReader {
 public:
  LineRecords(Input& input, records::FieldTable& table, TraceReport& report)
      : input_(input), table_(table), report_(report), lines_(input), parser_(table) {}

  ReadStatus next() override {
    if (ahead_) {
      const auto found = ahead_->find();
      if (found && found.decoded->records.load(found.index, table_)) [[likely]] {
        line_.number = lines_.skip_known(found.length);
        return ReadStatus::ready;
      }
    }
    return parse_next();
  }

  records::Place place() const override { return {"line", line_.number}; }

  void share_work(std::size_t jobs) override {
    ahead_.emplace(input_, jobs, [this](KnownLines& lines) { lines.shapes = parser_.shapes(); });
  }

 private:
  ReadStatus parse_next() {
    ReadStatus status = lines_.next(line_);
    for (; status == ReadStatus::ready; status = lines_.next(line_)) {
      const std::string_view text = record_in(line_.text);
      if (text.starts_with('{') && parser_.parse(text)) {
        return status;
      }
      skip(text);
    }
    if (status == ReadStatus::ended) {
      records::report_end(input_, parser_, report_);
    }
    return status;
  }

  void skip(std::string_view text) {
    if (line_.is_too_long) {
      report(Loss::records_damaged,
             fmt::format("a line of over {} MiB", LineReader::max_length >> 20));
    } else if (is_filler(text)) {
      return;
    } else if (line_.is_terminated || !text.starts_with('{')) {
      report(Loss::records_damaged, "not a JSON object");
    } else if (!input_.was_stopped()) {
      report(Loss::input_truncated, "the file ends within a line");
    }
  }

  void report(Loss loss, std::string_view cause) {
    report_.add_loss(loss, input_.name(), place().text(), cause);
  }

  Input& input_;
  records::FieldTable& table_;
  TraceReport& report_;
  LineReader lines_;
  records::JsonParser parser_;
  Line line_;
  std::optional<LinesAhead<KnownLines>> ahead_;
};

class StreamRecords final : public logs::RecordReader {
 public:
  StreamRecords(Input& input, records::FieldTable& table, TraceReport& report)
      : input_(input), report_(report), stream_(input, table, report) {}

  ReadStatus next() override {
    while (true) {
      if (!std::exchange(has_said_pending_, false) && stream_.would_block()) {
        has_said_pending_ = true;
        return ReadStatus::pending;
      }
      const std::optional<char> next = stream_.peek();
      if (!next) {
        end();
        return ReadStatus::ended;
      }
      if (next == (is_in_array_ ? ']' : '[')) {
        is_in_array_ = !is_in_array_;
        stream_.advance();
      } else if (stream_.read_object()) {
        return ReadStatus::ready;
      }
    }
  }

  records::Place place() const override { return stream_.place(); }

 private:
  void end() {
    if (is_in_array_ && !stream_.was_cut_off() && !input_.was_stopped()) {
      report_.add_loss(Loss::input_truncated, input_.name(), "", "the array is never closed", 0);
    }
    stream_.report_end();
  }

  Input& input_;
  TraceReport& report_;
  records::JsonStream stream_;
  bool is_in_array_ = false;
  bool has_said_pending_ = false;
};

template <typename Reader>
std::unique_ptr<logs::RecordReader> make_reader(Input& input, records::FieldTable& table,
                                                TraceReport& report) {
  return std::make_unique<Reader>(input, table, report);
}

bool recognises(std::string_view head, bool is_whole) {
  // The inner objects of one large document may well be one to a line.
  const std::string_view first_line = trimmed(trimmed(head).substr(0, trimmed(head).find('\n')));
  const bool is_document = first_line == "{" || first_line == "[" || first_line.ends_with('[');
  return is_object_stream(head) || (!is_document && is_json_lines(head, is_whole));
}

std::unique_ptr<Source> open(Input input, const SourceContext& context) {
  const logs::ReaderFactory factory =
      is_object_stream(input.window()) ? make_reader<StreamRecords> : make_reader<LineRecords>;
  return logs::open_log(std::move(input), factory, "JSON log", or_defaults(context.read_options),
                        context);
}

}  // namespace

Format json_lines_format() {
  return {"JSON Lines", recognises, open};
}

}  // namespace dtq
