// Folded stacks, as flamegraph.pl takes them: on each line the frames from the outermost, with
// semicolons between them, and then a count. A difference of two profiles has two counts.
//
// Whether the numbers are counts shows only from all of them, so the file is read twice.
#include "runtime/trace/formats/folded/folded_format.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/input/line_reader.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/profiles/frames.h"
#include "runtime/trace/formats/profiles/profile_reader.h"
#include "runtime/trace/formats/records/value.h"

namespace dtq {
namespace {

constexpr int decimals = 6;
constexpr Wide one = 1'000'000;

// Removes the number that ends the line, and gives it in millionths. A stack may be empty.
std::optional<Wide> take_count(std::string_view& line) {
  std::string_view rest = line;
  const std::string_view word = take_last_word(rest);
  if (rest.empty() || word.empty() || !is_digit(word[0]) ||
      !std::ranges::all_of(word, [](char c) { return is_digit(c) || c == '.'; })) {
    return std::nullopt;
  }
  const std::optional<records::Number> number =
      records::to_number({records::Value::Kind::bare, word}, decimals);
  if (!number || !fits_signed(number->value / one)) {
    return std::nullopt;
  }
  line = rest;
  return number->value;
}

// A frame may begin with a `#` too.
bool is_filler(std::string_view line) {
  line = trimmed(line);
  return line.empty() || line.starts_with("# ") || line.starts_with("```") ||
         (line.starts_with('#') && !take_count(line));
}

// Prose, and the user agents of an access log, have a space after each semicolon.
bool has_callers(std::string_view stack) {
  for (take_until(stack, ";"); !stack.empty(); take_until(stack, ";")) {
    if (!is_blank(stack[0])) {
      return true;
    }
  }
  return false;
}

// As "12:30:05", with which a line of a log would begin.
bool has_time_of_day(std::string_view text) {
  constexpr std::string_view pattern = "0:00:00";
  return !std::ranges::search(text, pattern, [](char c, char model) {
            return model == ':' ? c == ':' : is_digit(c);
          }).empty();
}

// It must not take a table with semicolons, or a log whose lines end in numbers.
bool recognises(std::string_view head, bool is_whole) {
  constexpr std::size_t stacks_for_each_other = 4;
  std::size_t stacks = 0;
  std::size_t deep_stacks = 0;
  std::size_t others = 0;
  while (!head.empty() && (is_whole || contains(head, "\n"))) {
    std::string_view line = take_until(head, "\n");
    take_suffix(line, "\r");
    if (is_filler(line)) {
      continue;
    }
    if (take_count(line) && !contains(line, "\r") &&
        !has_time_of_day(line.substr(0, line.find(';')))) {
      ++stacks;
      deep_stacks += has_callers(line) ? 1 : 0;
    } else if (stacks == 0 && line.find_first_of(",;\t|") != std::string_view::npos) {
      return false;
    } else if (!head.empty() || !is_whole) {
      ++others;
    }
  }
  return deep_stacks > (is_whole ? 0 : 1) && stacks >= stacks_for_each_other * others;
}

class FoldedReader final : public profiles::ProfileReader {
 public:
  FoldedReader(Input input, const SourceContext& context)
      : ProfileReader(std::move(input), context, "file of folded stacks") {
    source().mark();
    const std::uint32_t type = writer().offer_samples(survey());
    if (is_difference_) {
      before_ = &writer().offer_field(type, "before", FieldType::int64);
    }
    source().rewind();
    source().unmark();
  }

 private:
  // Gives the number of samples.
  Wide survey() {
    Wide total = 0;
    std::uint64_t stacks = 0;
    std::uint64_t with_two_counts = 0;
    Line line;
    for (LineReader lines(source()); next_line(lines, line); line_count_ = line.number) {
      std::string_view rest = line.text;
      if (const std::optional<Wide> count = is_filler(rest) ? std::nullopt : take_count(rest)) {
        ++stacks;
        total += *count / one;
        has_fractions_ |= *count % one != 0;
        with_two_counts += take_count(rest) ? 1 : 0;
      }
    }
    if (stacks == 0 && !source().was_stopped()) {
      throw Error(
          fmt::format("cannot read {}: no line of it is a stack and a count", contents.name));
    }
    is_difference_ = stacks > 0 && with_two_counts == stacks;
    return has_fractions_ ? stacks : total;
  }

  static bool next_line(LineReader& lines, Line& line) {
    ReadStatus status = lines.next(line);
    while (status == ReadStatus::pending) {
      status = lines.next(line);
    }
    return status == ReadStatus::ready;
  }

  // What a program has added to the file since the survey is left out.
  bool read_next(EventBlock& events) override {
    Line line;
    if (!next_line(lines_, line) || line.number > line_count_) {
      return false;
    }
    if (line.number == 1) {
      profiles::SampleWriter::name_thread({}, "", 0, events);
    }
    if (line.is_too_long || (!is_filler(line.text) && !add_stack(line.text, events))) {
      skip(line);
    }
    return true;
  }

  std::optional<Word> take_weight(std::string_view& line) const {
    const std::optional<Wide> count = take_count(line);
    const Wide weight = count.value_or(0) / (has_fractions_ ? 1 : one);
    return count && fits_signed(weight) ? std::optional<Word>(weight) : std::nullopt;
  }

  bool add_stack(std::string_view line, EventBlock& events) {
    const std::optional<Word> weight = take_weight(line);
    if (!weight) {
      return false;
    }
    const std::optional<Word> before = is_difference_ ? take_weight(line) : std::nullopt;
    spell(line);
    const profiles::Sample sample = {
        .stack = stack_.text(),
        .count = has_fractions_ ? 1 : static_cast<std::uint64_t>(*weight),
        .weight = *weight,
        .unit = has_fractions_ ? profiles::unit_of_fractions : profiles::unit_of_counts};
    if (writer().add_sample(sample, events) && before && *before_) {
      events.add_field(*before_, before);
    }
    return true;
  }

  void spell(std::string_view frames) {
    for (stack_.begin(writer().wants_stacks()); !frames.empty() && !stack_.is_done();) {
      const std::string_view frame =
          trimmed(take_suffix_while(frames, [](char c) { return c != ';'; }));
      take_suffix(frames, ";");
      if (!frame.empty()) {
        stack_.add_raw(frame);
      }
    }
  }

  void skip(const Line& line) {
    const std::string place = fmt::format("line {}", line.number);
    if (line.is_too_long) {
      report().add_loss(Loss::records_damaged, contents.name, place,
                        fmt::format("a line of over {} MiB", LineReader::max_length >> 20));
    } else if (line.is_terminated) {
      report().add_loss(Loss::records_damaged, contents.name, place, "not a stack and a count");
    } else if (!source().was_stopped()) {
      report().add_loss(Loss::input_truncated, contents.name, place, "the file ends within a line");
    }
  }

  LineReader lines_{source()};
  std::uint64_t line_count_ = 0;
  // If so, the numbers are weights, and each line is one sample.
  bool has_fractions_ = false;
  bool is_difference_ = false;
  const Column* before_ = nullptr;
  profiles::StackText stack_;
};

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  return std::make_unique<FoldedReader>(std::move(input), context);
}

}  // namespace

Format folded_format() {
  return {"folded stacks", recognises, open};
}

}  // namespace dtq
