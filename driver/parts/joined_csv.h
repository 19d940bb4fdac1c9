// CSV files as one that has the columns of them all. A script's columns may depend on what its
// input holds, so the heading is not known before the last input is.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/input/spill_file.h"
#include "runtime/base/output/output_file.h"

namespace dtq::parts {

class JoinedCsv {
 public:
  // A whole file as dtq writes it, or nothing.
  void add(std::string_view text);
  void write(OutputFile& output) const;

 private:
  struct Part {
    std::vector<std::string> columns;
    std::size_t size;
  };

  void write_rows(const Part& part, std::string_view rows, std::string& out) const;

  // These are cells, with any quotes that they need.
  std::vector<std::string> columns_;
  // For a file without rows.
  std::string last_heading_;
  std::vector<Part> parts_;
  SpillFile rows_ = SpillFile("join the inputs' rows");
};

}  // namespace dtq::parts
