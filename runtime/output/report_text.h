// How aggregations are shown.
#pragma once

#include <optional>

#include "runtime/abi/print_format.h"
#include "runtime/aggregations/report.h"
#include "runtime/output/output_file.h"

namespace dtq {

// Without a format, each row is its keys and then its values, in columns.
void write_report(OutputFile& output, const Report& report,
                  const std::optional<PrintFormat>& format, const StringPool& strings);

}  // namespace dtq
