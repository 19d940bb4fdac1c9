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

  void on_printout(const Printout& /*printout*/) override { has_printed_lines_ = true; }
  void on_report(std::uint64_t time, const std::vector<AggregationResult>& aggregations) override;
  // Throws Error if all that the script printed was lines.
  void finish(const Result& result) override;

 private:
  struct Line {
    std::string aggregation;
    bool has_stack;
    std::string text;
  };

  // Which lines are wanted, and whether they need their aggregation's name, shows only at the end.
  std::vector<Line> lines_;
  bool has_printed_lines_ = false;
};

}  // namespace dtq
