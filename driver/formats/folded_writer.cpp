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

// Or a flame graph would show a box for each instruction.
std::string_view without_offset(std::string_view frame) {
  const std::size_t plus = frame.rfind("+0x");
  const bool is_offset =
      plus != std::string_view::npos &&
      frame.find_first_not_of("0123456789abcdef", plus + 3) == std::string_view::npos;
  return is_offset ? frame.substr(0, plus) : frame;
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

bool is_stack(const Value& value) {
  return std::holds_alternative<Stack>(value);
}

}  // namespace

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

FoldedWriter::FoldedWriter(OutputFile& output, const Program& program) : ResultWriter(output) {
  if (program.aggregations.empty()) {
    throw Error("--format folded needs an aggregation, such as `@[ustack()] = count()`");
  }
}

void FoldedWriter::on_report(std::uint64_t /*time*/,
                             const std::vector<AggregationResult>& aggregations) {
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

void FoldedWriter::finish(const Result& /*result*/) {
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
    output().text() += needs_names ? fmt::format("@{};{}", line.aggregation, line.text) : line.text;
    output().flush_if_large();
  }
  output().flush();
}

}  // namespace dtq
