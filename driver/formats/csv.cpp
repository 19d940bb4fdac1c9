#include "driver/formats/csv.h"

#include <algorithm>

#include "driver/formats/folded_writer.h"
#include "runtime/base/output/visible_text.h"

namespace dtq {
namespace {

// Spreadsheets pass over leading blanks, and some take the full-width forms of the signs too.
bool may_be_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  for (const std::string_view sign :
       {"=", "+", "-", "@", "\t", "\n", "'", "\uff1d", "\uff0b", "\uff0d", "\uff20"}) {
    if (text.starts_with(sign)) {
      return true;
    }
  }
  return false;
}

bool ends_line(const Action& action) {
  return action.format && action.format->suffix.ends_with('\n');
}

// The most values that one Printout can have. The actions are in the order of the script.
std::size_t widest_printout(const Program& program) {
  std::size_t widest = 0;
  std::size_t unfinished = 0;
  for (const Action& action : program.actions) {
    if (action.builtin->effect == Effect::records && !action.row) {
      widest = std::max(widest, unfinished + action.types.size());
      unfinished += ends_line(action) ? 0 : action.types.size();
    }
  }
  return widest;
}

// One table, whose columns are settled by the program before it runs.
class CsvWriter final : public ResultWriter {
 public:
  CsvWriter(OutputFile& output, const Program& program)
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
    end_row("low,high", "value");
  }

  void on_printout(const Printout& printout) override {
    // A heading is no row. A loop can put more on one line than there are columns.
    std::span<const Value> values = printout.values;
    for (bool is_due = !values.empty() || printout.text.empty(); is_due; is_due = !values.empty()) {
      begin_row(printout.firing.time, printout.firing.probe, values);
      end_row(",", "");
      values = values.subspan(std::min(width_, values.size()));
    }
  }

  void on_report(std::uint64_t time, const std::vector<AggregationResult>& aggregations) override {
    for (const AggregationResult& aggregation : aggregations) {
      for (const AggregationResult::Row& row : aggregation.rows) {
        for (const Bin& bin : row.bins) {
          begin_row(time, aggregation.name, row.keys);
          end_row(csv_bounds(Bounds::of(bin)), std::to_string(bin.count));
        }
        if (!aggregation.is_histogram) {
          begin_row(time, aggregation.name, row.keys);
          end_row(",", Amount::of(row).portable_text());
        }
      }
    }
  }

 private:
  void begin_row(std::uint64_t time, std::string_view name, std::span<const Value> values) {
    append(output().text(), "{},", time);
    append_csv_cells(output().text(), name, values, width_);
  }

  void end_row(std::string_view bounds, std::string_view value) {
    std::string& out = output().text();
    if (has_histograms_) {
      append(out, ",{}", bounds);
    }
    if (has_aggregations_) {
      append(out, ",{}", value);
    }
    out += '\n';
    output().flush_if_large();
  }

  std::size_t width_ = 0;
  bool has_aggregations_ = false;
  bool has_histograms_ = false;
};

}  // namespace

void append_csv_text(std::string& out, std::string_view text) {
  const std::string shown = visible(text, Layout::kept);
  const bool is_guarded = may_be_formula(shown);
  // Where the decimal mark is a comma, a spreadsheet splits at `;`.
  if (!is_guarded && shown.find_first_of(",;\"\n\t") == std::string::npos) {
    out += shown;
    return;
  }
  out += is_guarded ? "\"'" : "\"";
  for (const char next : shown) {
    out.append(next == '"' ? 2 : 1, next);
  }
  out += '"';
}

void append_csv_value(std::string& out, const Value& value) {
  if (const std::optional<Amount> number = Amount::in(value)) {
    out += number->portable_text();
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    append_csv_text(out, *text);
  } else {
    append_csv_text(out, folded({&value, 1}, Offsets::kept));
  }
}

std::string csv_bounds(const Bounds& bounds) {
  return fmt::format("{},{}", bounds.has_low() ? bounds.low.portable_text() : "",
                     bounds.has_high() ? bounds.high.portable_text() : "");
}

void append_csv_cells(std::string& out, std::string_view name, std::span<const Value> values,
                      std::size_t width) {
  append_csv_text(out, name);
  for (const Value& value : values.first(std::min(width, values.size()))) {
    out += ',';
    append_csv_value(out, value);
  }
  out.append(width - std::min(width, values.size()), ',');
}

std::unique_ptr<ResultWriter> make_csv_writer(OutputFile& output, const Program& program) {
  return std::make_unique<CsvWriter>(output, program);
}

}  // namespace dtq
