// What a container has printed, as Kubernetes' runtimes (CRI) and Docker keep it:
//
//   2024-03-02T10:00:00.25Z stdout F MESSAGE
//   {"log":"MESSAGE\n","stream":"stdout","time":"2024-03-02T10:00:00.25Z"}
//
// Both cut a long line into pieces, between which the other stream's lines may come. CRI tags all
// but the last piece P. Docker's are of 16 KiB, and lack the line end.
#include <algorithm>
#include <array>

#include "runtime/base/input/line_reader.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/records/json_parser.h"
#include "runtime/trace/formats/text_logs/text_formats.h"
#include "runtime/trace/formats/text_logs/text_records.h"

namespace dtq::text_logs {
namespace {

struct Piece {
  std::string_view stream;
  std::string_view text;
  bool is_last = true;
};

class ContainerLog : public Syntax {
 public:
  using Syntax::Syntax;

  Outcome read(std::string_view line) override {
    const std::optional<Piece> piece = read_piece(line);
    if (!piece) {
      return Outcome::mismatch;
    }
    Pieces& held = held_[piece->stream == "stderr" ? 1 : 0];
    if (piece->is_last && held.first_line.empty()) {
      set_output(piece->text);
      return Outcome::record;
    }
    if (held.first_line.empty()) {
      held.first_line = line;
      held.text.clear();
    }
    held.text += piece->text;
    if (!piece->is_last && held.text.size() < LineReader::max_length) {
      return Outcome::piece;
    }
    join(held);
    return Outcome::record;
  }

  bool holds_pieces() const override {
    return !held_[0].first_line.empty() || !held_[1].first_line.empty();
  }
  void give_up_pieces() override { join(held_[held_[0].first_line.empty() ? 1 : 0]); }

 protected:
  // Sets all fields but those of the output.
  virtual std::optional<Piece> read_piece(std::string_view line) = 0;
  virtual void set_output(std::string_view text) = 0;

 private:
  struct Pieces {
    // Empty if there are none.
    std::string first_line;
    std::string text;
  };

  // The record has the time of its first piece.
  void join(Pieces& held) {
    const std::size_t size = held.first_line.size();
    joined_line_ = std::exchange(held.first_line, {});
    joined_line_.append(Input::padding, '\0');
    read_piece({joined_line_.data(), size});
    set_output(held.text);
  }

  // By stream.
  std::array<Pieces, 2> held_;
  std::string joined_line_;
};

class CriLog final : public ContainerLog {
 public:
  using ContainerLog::ContainerLog;

 private:
  std::optional<Piece> read_piece(std::string_view line) override {
    const std::string_view time = take_iso_time(line);
    const std::string_view stream = take_until(line, " ");
    std::string_view tags = take_until(line, " ");
    const std::string_view tag = take_until(tags, ":");
    if (time.empty() || (stream != "stdout" && stream != "stderr") || (tag != "F" && tag != "P")) {
      return std::nullopt;
    }
    table_.begin_record();
    set_text(time_, time);
    set_text(stream_, stream);
    return Piece{stream, line, tag == "F"};
  }

  void set_output(std::string_view text) override { set_text(message_, text); }

  FieldId time_ = field("time");
  FieldId stream_ = field("stream");
  FieldId message_ = field("message");
};

// It has every field that it would have as JSON Lines.
class DockerLog final : public ContainerLog {
 public:
  explicit DockerLog(const Setting& setting) : ContainerLog(setting) {
    table_.always_want(log_);
    table_.always_want(stream_);
  }

 private:
  std::optional<Piece> read_piece(std::string_view line) override {
    constexpr std::size_t piece_size = std::size_t{16} << 10;
    line = trimmed(line);
    if (!line.starts_with('{') || !parser_.parse(line)) {
      return std::nullopt;
    }
    const std::string_view text = table_[log_].text;
    return Piece{table_[stream_].text, text, text.size() < piece_size || text.ends_with('\n')};
  }

  void set_output(std::string_view text) override {
    if (!table_[log_]) {
      return;
    }
    table_.set(log_, {table_[log_].kind, text});
    if (take_suffix(text, "\n")) {
      take_suffix(text, "\r");
    }
    if (!table_[message_]) {
      set_text(message_, text);
    }
  }

  FieldId log_ = field("log");
  FieldId stream_ = field("stream");
  FieldId message_ = field("message");
  records::JsonParser parser_{table_};
};

constexpr Kind cri = {"CRI", {"CRI log"}, "not a line of a CRI log", make<CriLog>};
constexpr Kind docker = {"Docker", {"Docker log"}, "not a JSON object", make<DockerLog>};

// Docker writes its keys in this order, and without spaces.
bool is_docker_log(std::string_view head, bool is_whole) {
  const std::string_view line = trimmed(head.substr(0, head.find('\n')));
  return line.starts_with(R"({"log":")") && contains(line, R"(","stream":"std)") &&
         contains(line, R"(,"time":")") && line.ends_with('}') && is_log_of(docker, head, is_whole);
}

}  // namespace
}  // namespace dtq::text_logs

dtq::Format dtq::cri_format() {
  return text_logs::format_of<text_logs::cri>();
}

dtq::Format dtq::docker_format() {
  Format format = text_logs::format_of<text_logs::docker>();
  format.recognises = text_logs::is_docker_log;
  return format;
}
