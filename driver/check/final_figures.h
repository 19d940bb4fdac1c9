#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/check/snapshot.h"
#include "driver/check/survey.h"
#include "runtime/engine/listener.h"

namespace dtq::check {

// Finds what stands for the whole run in each aggregation. That is its content at the end, unless
// the script has printed it and then emptied it, as one that reports at intervals does.
class FinalFigures final : public Listener {
 public:
  // `next` hears all that this does.
  FinalFigures(const Survey& survey, Listener& next);

  void on_printout(const Printout& printout) override { next_.on_printout(printout); }
  void on_report(std::uint64_t time, const std::vector<AggregationResult>& aggregations) override;
  void on_row(const Firing& firing, const TableSpec& table, const TableResult::Row& row) override {
    next_.on_row(firing, table, row);
  }
  void on_pause() override { next_.on_pause(); }

  struct Totals {
    Snapshot snapshot;
    // The aggregations that are left out: they are reset as the run goes on, so nothing stands for
    // the whole of it.
    std::vector<std::string> piecemeal;
  };
  // Throws Error if a table lacks rows.
  Totals totals(std::vector<AggregationResult> at_end, std::span<const TableResult> tables) const;

 private:
  struct Prints {
    bool may_be_reset_before_end = false;
    std::size_t count = 0;
    AggregationResult first = {};
  };

  Listener& next_;
  // Of the aggregations that the script clears or truncates.
  std::map<std::string, Prints> prints_;
};

// For one of Survey::shortened that is compared.
std::string shortening_warning(const std::string& name);

}  // namespace dtq::check
