#pragma once

#include <cstddef>

#include "driver/formats/result_writer.h"

namespace dtq {

// One table, whose columns are settled by the program before it runs.
class CsvWriter : public ResultWriter {
 public:
  CsvWriter(OutputFile& output, const Program& program);

  void on_printout(const Printout& printout) override;
  void on_report(std::uint64_t time, const std::vector<AggregationResult>& aggregations) override;

 private:
  void begin_row(std::uint64_t time, std::string_view name, std::span<const Value> values);
  void end_row(std::string_view low, std::string_view high, std::string_view value);

  std::size_t width_ = 0;
  bool has_aggregations_ = false;
  bool has_histograms_ = false;
};

}  // namespace dtq
