// What the page shows of a script's run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "driver/session/session.h"
#include "driver/view/aggregation_units.h"
#include "driver/view/history.h"
#include "driver/view/row_table.h"

namespace dtq::view {

class ScriptDigest final : public Listener {
 public:
  // Runs the script that the session has compiled.
  ScriptDigest(Session& session, AggregationUnits units);

  const Result& result() const { return result_; }

  // As `ScriptData` in page/charts.d.ts, with times from `origin`, in about `budget` bytes.
  void write_json(Json& json, Time origin, std::size_t budget) const;

 private:
  struct Report {
    AggregationResult aggregation;
    // The same for the aggregations of one printa(). 0 if it was never printed.
    std::uint64_t serial = 0;
    Time time = 0;
  };

  struct Series {
    std::string title;
    // For a printf(): a line that it printed.
    std::string example;
    History history;
    std::string_view unit = {};
  };

  void on_report(std::uint64_t time, const std::vector<AggregationResult>& aggregations) override;
  void on_printout(const Printout& printout) override;
  void on_row(const Firing& firing, const TableSpec& table, const TableResult::Row& row) override;
  void keep_text(std::string_view text);

  void add_to_history(Time time, const AggregationResult& aggregation);
  void add_to_history(const Printout& printout);
  void add_to_history(Time time, const TableSpec& table, const TableResult::Row& row);
  // The key, with a number if the tick has printed a line of that shape and key before.
  std::string unique_key(Time time, const std::string& shape, const std::string& key);
  // Null if there are too many.
  Series* series_for(const std::string& identity, bool is_histogram);

  AggregationUnits units_;
  // Those that only serve to make the script's tables.
  std::set<std::string> working_aggregations_;
  std::string text_;
  std::uint64_t text_left_out_ = 0;
  // The latest of each aggregation, by its name.
  std::map<std::string, Report> reports_;
  std::uint64_t reports_heard_ = 0;
  std::vector<RowTable> row_tables_;
  std::vector<Series> series_;
  std::map<std::string, std::size_t> series_places_;
  bool has_more_series_ = false;
  // The words of the last line without numbers, which may head the columns of the next.
  std::vector<std::string> headings_;
  // How many lines of each shape and key the latest tick has printed.
  std::map<std::pair<std::string, std::string>, int> lines_of_tick_;
  Time tick_time_ = 0;
  // Of the quickest tick, or 0.
  Time period_ = 0;
  Result result_;
};

}  // namespace dtq::view
