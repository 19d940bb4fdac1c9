#include "driver/formats/folded_writer.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "runtime/base/error.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/engine/output/plain_values.h"

namespace dtq {
namespace {

void append_part(std::string& path, std::string_view part) {
  path += path.empty() ? "" : ";";
  const auto begin = static_cast<std::ptrdiff_t>(path.size());
  append_visible(path, part.empty() ? "[none]" : part);
  std::replace(path.begin() + begin, path.end(), ';', ':');
}

// Flame graph tools take a line that ends in two numbers for one with two counts.
std::string last_frame_closed(std::string path) {
  const std::size_t space = path.find_last_not_of("0123456789.");
  if (space != std::string::npos && path[space] == ' ') {
    const std::size_t first = path.find_last_not_of(' ', space) + 1;
    path.replace(first, space + 1 - first, space + 1 - first, '_');
  }
  return path.empty() ? "[none]" : path;
}

class FoldedWriter final : public ResultWriter {
 public:
  using ResultWriter::ResultWriter;

  void on_printout(const Printout& /*printout*/) override { has_printed_lines_ = true; }

  void on_report(std::uint64_t /*time*/,
                 const std::vector<AggregationResult>& aggregations) override {
    for (const AggregationResult& aggregation : aggregations) {
      // Only amounts can be added up where stacks differ in no more than their offsets.
      const bool is_amount = aggregation.is_histogram || aggregation.function == "count" ||
                             aggregation.function == "sum";
      std::map<std::string, Wide> totals;
      for (const AggregationResult::Row& row : aggregation.rows) {
        totals[folded(row.keys, is_amount ? Offsets::dropped : Offsets::kept)] += value_of(row);
      }
      for (const auto& [path, total] : totals) {
        lines_.push_back({aggregation.name, std::ranges::any_of(aggregation.rows[0].keys, is_stack),
                          fmt::format("{} {}\n", last_frame_closed(path), total)});
      }
    }
  }

  void finish(const Result& /*result*/) override {
    if (lines_.empty() && has_printed_lines_) {
      throw Error("the script printed only lines of text, and --format folded holds aggregations");
    }
    if (std::ranges::any_of(lines_, &Line::has_stack)) {
      std::erase_if(lines_, [](const Line& line) { return !line.has_stack; });
    }
    // Two kinds of number must not be added up.
    const bool needs_names = std::ranges::any_of(
        lines_, [&](const Line& line) { return line.aggregation != lines_[0].aggregation; });
    for (const Line& line : lines_) {
      output().text() +=
          needs_names ? fmt::format("@{};{}", line.aggregation, line.text) : line.text;
      output().flush_if_large();
    }
    output().flush();
  }

 private:
  struct Line {
    std::string aggregation;
    bool has_stack;
    std::string text;
  };

  // Which lines are wanted, and whether they need their aggregation's name, shows only at the end.
  std::vector<Line> lines_;
  bool has_printed_lines_ = false;
};

}  // namespace

std::string_view without_offset(std::string_view frame) {
  const std::size_t plus = frame.rfind("+0x");
  const bool is_offset =
      plus != std::string_view::npos &&
      frame.find_first_not_of("0123456789abcdef", plus + 3) == std::string_view::npos;
  return is_offset ? frame.substr(0, plus) : frame;
}

std::string folded(std::span<const Value> keys, Offsets offsets) {
  std::string path;
  for (const Value& key : keys) {
    if (const auto* stack = std::get_if<Stack>(&key)) {
      for (const std::string& frame : std::views::reverse(stack->frames)) {
        append_part(path, offsets == Offsets::kept ? frame : without_offset(frame));
      }
    } else {
      const auto* text = std::get_if<std::string>(&key);
      append_part(path, text != nullptr ? *text : describe(key));
    }
  }
  return path;
}

std::unique_ptr<ResultWriter> make_folded_writer(OutputFile& output, const Program& program) {
  if (program.aggregations.empty()) {
    throw Error("--format folded needs an aggregation, such as `@[ustack()] = count()`");
  }
  return std::make_unique<FoldedWriter>(output);
}

}  // namespace dtq
