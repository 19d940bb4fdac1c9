#include "runtime/trace/formats/json_lines/json_lines_format.h"

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "runtime/base/input/input.h"
#include "runtime/base/input/line_reader.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/logs/log_reader.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/json_parser.h"
#include "runtime/trace/formats/records/json_stream.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/trace_report.h"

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
  while (!head.empty() && (is_whole || contains(head, "\n"))) {
    const bool is_terminated = contains(head, "\n");
    const std::string_view line = record_in(take_until(head, "\n"));
    const bool is_cut = !is_terminated && line.size() > (std::size_t{512} << 10);
    if (begins_object(line) && (is_cut || records::json_length(line) == line.size())) {
      ++objects;
    } else if (contains(line, ") = ")) {
      return false;
    } else if (!is_filler(line)) {
      ++others;
    }
    if (objects > 0 && others == 0) {
      return true;
    }
  }
  return objects > 0 && objects >= others;
}

class LineRecords final : public logs::RecordReader {
 public:
  using RecordReader::RecordReader;

  ReadStatus next() override {
    ReadStatus status = lines_.next(line_);
    for (; status == ReadStatus::ready; status = lines_.next(line_)) {
      const std::string_view text = record_in(line_.text);
      if (text.starts_with('{') && parser_.parse(text)) {
        return status;
      }
      skip(text);
    }
    if (status == ReadStatus::ended) {
      records::report_end(input_, table_, report_);
    }
    return status;
  }

  records::Place place() const override { return {"line", line_.number}; }

 private:
  void skip(std::string_view text) {
    if (line_.is_too_long) {
      report_long_line();
    } else if (is_filler(text)) {
      return;
    } else if (line_.is_terminated || !text.starts_with('{')) {
      report_loss(Loss::records_damaged, "not a JSON object");
    } else if (!input_.was_stopped()) {
      report_loss(Loss::input_truncated, "the file ends within a line");
    }
  }

  LineReader lines_{input_};
  records::JsonParser parser_{table_};
  Line line_;
};

class StreamRecords final : public logs::RecordReader {
 public:
  using RecordReader::RecordReader;

  ReadStatus next() override {
    while (!stream_.is_pending()) {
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
    return ReadStatus::pending;
  }

  records::Place place() const override { return stream_.place(); }
  bool goes_by_lines() const override { return false; }

 private:
  void end() {
    if (is_in_array_ && !stream_.was_cut_off() && !input_.was_stopped()) {
      report_.add_loss(Loss::input_truncated, input_.name(), "", "the array is never closed", 0);
    }
    stream_.report_end();
  }

  records::JsonStream stream_{input_, table_, report_};
  bool is_in_array_ = false;
};

template <typename Records>
std::unique_ptr<logs::RecordReader> make_reader(Input& input, records::FieldTable& table,
                                                TraceReport& report) {
  return std::make_unique<Records>(input, table, report);
}

bool recognises(std::string_view head, bool is_whole) {
  // The inner objects of one large document may well be one to a line.
  const std::string_view first_line = trimmed(trimmed(head).substr(0, trimmed(head).find('\n')));
  const bool is_document = first_line == "{" || first_line == "[" || first_line.ends_with('[');
  return is_object_stream(head) || (!is_document && is_json_lines(head, is_whole));
}

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  const logs::ReaderFactory factory =
      is_object_stream(input.window()) ? make_reader<StreamRecords> : make_reader<LineRecords>;
  return logs::open_log(std::move(input), factory, {"JSON log"}, or_defaults(context.read_options),
                        context);
}

}  // namespace

Format json_lines_format() {
  return {"JSON Lines", recognises, open};
}

}  // namespace dtq
