#pragma once

#include "driver/formats/result_writer.h"

namespace dtq {

class JsonWriter : public ResultWriter {
 public:
  explicit JsonWriter(OutputFile& output);

  void on_printout(const Printout& printout) override;
  void on_report(std::uint64_t time, const std::vector<AggregationResult>& aggregations) override;
  void finish(const Result& result) override;
};

}  // namespace dtq
