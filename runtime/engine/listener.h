#pragma once

#include <dtq/results.h>

#include <string>
#include <vector>

namespace dtq {

struct TableSpec;

// What one firing of a clause printed with printf(), trace() and their kin, up to a line's end. A
// clause without statements gives one with no text.
struct Printout {
  Firing firing;
  std::string text;
  // The actions' arguments, without the formats.
  std::vector<Value> values;
};

// Hears a run's output as values, while the text goes to the OutputFile all the same.
class Listener {
 public:
  virtual ~Listener() = default;

  virtual void on_printout(const Printout& /*printout*/) {}
  // For each printa(), and at the end for each aggregation that has not been printed.
  virtual void on_report(std::uint64_t /*time*/,
                         const std::vector<AggregationResult>& /*aggregations*/) {}
  // For each row(). The table lasts as long as the program.
  virtual void on_row(const Firing& /*firing*/, const TableSpec& /*table*/,
                      const TableResult::Row& /*row*/) {}
  // The run may now wait for events.
  virtual void on_pause() {}
};

}  // namespace dtq
