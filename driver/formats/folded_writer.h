#pragma once

#include <span>
#include <string>

#include "driver/formats/result_writer.h"

namespace dtq {

enum class Offsets : bool { dropped, kept };

// The keys as one path, "name;outer;inner", whose parts hold no `;` and no line break.
std::string folded(std::span<const Value> keys, Offsets offsets);

// "name;outer;inner 42", as flame graph tools read it.
class FoldedWriter : public ResultWriter {
 public:
  // Throws Error if the program has no aggregation.
  FoldedWriter(OutputFile& output, const Program& program);

  void on_report(std::uint64_t time, const std::vector<AggregationResult>& aggregations) override;

 private:
  // If there is one, the aggregations without a stack are left out.
  bool has_stacks_ = false;
  // Whether paths begin with the aggregation's name, lest two kinds of number be added up.
  bool needs_names_ = false;
};

}  // namespace dtq
