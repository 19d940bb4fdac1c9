#include "driver/formats/csv_writer.h"

#include <algorithm>
#include <limits>

#include "driver/formats/csv_cells.h"
#include "runtime/engine/output/plain_values.h"

namespace dtq {
namespace {

// An outermost bucket has no bound on that side.
std::string bound_text(Wide bound) {
  using Limits = std::numeric_limits<std::int64_t>;
  return bound == Limits::min() || bound == Limits::max() ? "" : fmt::format("{}", bound);
}

bool ends_line(const Action& action) {
  return action.format && action.format->suffix.ends_with('\n');
}

// The most values that one Printout can have. The actions are in the order of the script.
std::size_t widest_printout(const Program& program) {
  std::size_t widest = 0;
  std::size_t unfinished = 0;
  for (const Action& action : program.actions) {
    if (action.builtin->effect == Effect::records) {
      widest = std::max(widest, unfinished + action.types.size());
      unfinished += ends_line(action) ? 0 : action.types.size();
    }
  }
  return widest;
}

}  // namespace

CsvWriter::CsvWriter(OutputFile& output, const Program& program)
    : ResultWriter(output),
      width_(widest_printout(program)),
      has_aggregations_(!program.aggregations.empty()) {
  for (const AggregationSpec& spec : program.aggregations) {
    width_ = std::max(width_, spec.keys.size());
    has_histograms_ |= spec.aggregator.is_histogram();
  }
  output.text() += "timestamp,name";
  for (std::size_t i = 1; i <= width_; ++i) {
    append(output.text(), ",{}{}", has_aggregations_ ? "key" : "value", i);
  }
  end_row("low", "high", "value");
}

void CsvWriter::begin_row(std::uint64_t time, std::string_view name,
                          std::span<const Value> values) {
  std::string& out = output().text();
  append(out, "{},", time);
  append_csv_text(out, name);
  for (std::size_t i = 0; i < width_; ++i) {
    out += ',';
    if (i < values.size()) {
      append_csv_value(out, values[i]);
    }
  }
}

void CsvWriter::end_row(std::string_view low, std::string_view high, std::string_view value) {
  std::string& out = output().text();
  if (has_histograms_) {
    append(out, ",{},{}", low, high);
  }
  if (has_aggregations_) {
    append(out, ",{}", value);
  }
  out += '\n';
  output().flush_if_large();
}

void CsvWriter::on_printout(const Printout& printout) {
  // A heading is no row. A loop can put more on one line than there are columns.
  std::span<const Value> values = printout.values;
  for (bool is_due = !values.empty() || printout.text.empty(); is_due; is_due = !values.empty()) {
    begin_row(printout.firing.time, printout.firing.probe, values);
    end_row("", "", "");
    values = values.subspan(std::min(width_, values.size()));
  }
}

void CsvWriter::on_report(std::uint64_t time, const std::vector<AggregationResult>& aggregations) {
  for (const AggregationResult& aggregation : aggregations) {
    for (const AggregationResult::Row& row : aggregation.rows) {
      for (const Bin& bin : row.bins) {
        begin_row(time, aggregation.name, row.keys);
        end_row(bound_text(low_of(bin)), bound_text(high_of(bin)), std::to_string(bin.count));
      }
      if (!aggregation.is_histogram) {
        begin_row(time, aggregation.name, row.keys);
        end_row("", "", fmt::format("{}", value_of(row)));
      }
    }
  }
}

}  // namespace dtq
