// The records that tell where code is: MMAP, MMAP2 and KSYMBOL, and the forks, execs and exits that
// copy and end address spaces.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "runtime/trace/formats/perf_data/description.h"
#include "runtime/trace/formats/perf_data/record.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq::perf {

// Whether the record is of use only for naming addresses.
bool tells_of_code(const Record& record);

class CodeRecords {
 public:
  // The mappings of `target` are kept to the end, for `%A`.
  CodeRecords(const Description& description, std::optional<std::int32_t> target,
              symbols::Symbolizer& symbolizer);

  // Takes any of the kernel's records, in time order.
  void take(Time time, const Record& record, bool is_made_up);

 private:
  symbols::Mapping mapping_in(const Record& record) const;
  void take_kernel_mapping(const symbols::Mapping& mapping);
  void take_kernel_function(std::string_view body);
  void take_fork(Time time, std::string_view body, bool is_made_up);
  void take_exit(Time time, std::string_view body);

  const Description* description_;
  std::optional<std::int32_t> target_;
  symbols::Symbolizer* symbolizer_;
  // The living threads of each process that has had more than one.
  std::unordered_map<std::int32_t, std::unordered_set<std::int32_t>> threads_;
};

}  // namespace dtq::perf
