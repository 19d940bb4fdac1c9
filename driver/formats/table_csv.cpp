#include "driver/formats/table_csv.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "driver/formats/csv.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/engine/output/table_rows.h"

namespace dtq {
namespace {

// A report keeps its working in aggregations too. It loops over those, or empties them in END.
bool is_shown(const Program& program, std::size_t id) {
  bool is_left_for_end = !program.aggregations[id].is_read_by_loop;
  for (const Action& action : program.actions) {
    if (action.is_dead || std::ranges::count(action.aggregations, id) == 0) {
      continue;
    }
    if (action.builtin->name == "printa") {
      return true;
    }
    is_left_for_end &=
        !(action.builtin->name == "trunc" && action.types.empty() && action.is_in_end);
  }
  return is_left_for_end;
}

// Has the columns of all tables, of which those with one name are one. An aggregation that is
// shown counts as a table.
class TableCsvWriter final : public ResultWriter {
 public:
  TableCsvWriter(OutputFile& output, const Program& program, Messenger messenger)
      : ResultWriter(output), messenger_(std::move(messenger)) {
    for (const TableSpec* table : tables_of(program)) {
      for (const ColumnSpec& column : table->columns) {
        places_[table].push_back(place_of(column.name));
      }
    }
    for (std::size_t id = 0; id < program.aggregations.size(); ++id) {
      if (is_shown(program, id)) {
        add_columns(program.aggregations[id]);
      }
    }
    names_tables_ = places_.size() + aggregation_places_.size() > 1;
    cells_.resize(columns_.size());
  }

  void on_row(const Firing& /*firing*/, const TableSpec& table,
              const TableResult::Row& row) override {
    const std::vector<std::size_t>& places = places_.at(&table);
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (const std::optional<Value>& cell = row[i]) {
        append_csv_value(cells_[places[i]], *cell);
      }
    }
    write_row(table.name);
  }

  void on_report(std::uint64_t time, const std::vector<AggregationResult>& aggregations) override {
    for (const AggregationResult& aggregation : aggregations) {
      for (const AggregationResult::Row& row : aggregation.rows) {
        std::vector<Value> start = {time};
        start.insert(start.end(), row.keys.begin(), row.keys.end());
        for (const Bin& bin : row.bins) {
          write_entry(aggregation.name, start, Bounds::of(bin), bin.count);
        }
        if (!aggregation.is_histogram) {
          write_entry(aggregation.name, start, std::nullopt, Amount::of(row));
        }
      }
    }
  }

  void on_printout(const Printout& printout) override {
    for (const auto line : std::views::split(printout.text, '\n')) {
      if (!line.empty()) {
        messenger_(Severity::note, std::string_view(line.begin(), line.end()));
      }
    }
  }

  void finish(const Result& result) override {
    write_heading();
    ResultWriter::finish(result);
  }

 private:
  std::size_t place_of(const std::string& name) {
    if (std::ranges::count(columns_, name) == 0) {
      columns_.push_back(name);
    }
    return std::ranges::find(columns_, name) - columns_.begin();
  }

  void add_columns(const AggregationSpec& spec) {
    std::vector<std::size_t>& places = aggregation_places_[spec.name.substr(1)];
    places.push_back(place_of("timestamp"));
    for (std::size_t i = 1; i <= spec.keys.size(); ++i) {
      places.push_back(place_of(fmt::format("key{}", i)));
    }
    if (spec.aggregator.is_histogram()) {
      places.insert(places.end(), {place_of("low"), place_of("high")});
    }
    places.push_back(place_of("value"));
  }

  void write_entry(const std::string& name, const std::vector<Value>& start,
                   const std::optional<Bounds>& bounds, const Amount& amount) {
    const auto found = aggregation_places_.find(name);
    if (found == aggregation_places_.end()) {
      std::string cells;
      append_csv_cells(cells, name, start, start.size());
      messenger_(
          Severity::note,
          fmt::format("@{}{},{}", cells, bounds ? ',' + csv_bounds(*bounds) : "", amount.text()));
      return;
    }
    auto place = found->second.begin();
    for (const Value& value : start) {
      append_csv_value(cells_[*place++], value);
    }
    if (bounds) {
      cells_[*place++] = bounds->has_low() ? bounds->low.portable_text() : "";
      cells_[*place++] = bounds->has_high() ? bounds->high.portable_text() : "";
    }
    cells_[*place] = amount.portable_text();
    write_row(name);
  }

  // Not before it is needed: of a run in parts, only the part that has rows must write one.
  void write_heading() {
    if (std::exchange(has_heading_, true)) {
      return;
    }
    std::string own = "table";
    while (std::ranges::count(columns_, own) != 0) {
      own += '_';
    }
    std::string& out = output().text();
    out += names_tables_ ? own + ',' : "";
    for (const char* lead = ""; const std::string& column : columns_) {
      out += std::exchange(lead, ",");
      append_csv_text(out, column);
    }
    out += '\n';
  }

  void write_row(std::string_view table) {
    write_heading();
    std::string& out = output().text();
    if (names_tables_) {
      append_csv_text(out, table);
      out += ',';
    } else if (cells_.size() == 1 && cells_[0].empty()) {
      out += "\"\"";  // readers pass over an empty line
    }
    for (const char* lead = ""; std::string & cell : cells_) {
      out += std::exchange(lead, ",");
      out += cell;
      cell.clear();
    }
    out += '\n';
    output().flush_if_large();
  }

  Messenger messenger_;
  std::vector<std::string> columns_;
  // Where among those each table's own are.
  std::map<const TableSpec*, std::vector<std::size_t>> places_;
  std::map<std::string, std::vector<std::size_t>> aggregation_places_;
  bool names_tables_ = false;
  bool has_heading_ = false;
  // Of the row that is being written.
  std::vector<std::string> cells_;
};

}  // namespace

std::unique_ptr<ResultWriter> make_table_csv_writer(OutputFile& output, const Program& program,
                                                    const Messenger& messenger) {
  return std::make_unique<TableCsvWriter>(output, program, messenger);
}

}  // namespace dtq
