// How aggregations are shown.
#pragma once

#include <optional>

#include "runtime/abi/print_format.h"
#include "runtime/base/output/output_file.h"
#include "runtime/engine/aggregations/report.h"
#include "runtime/engine/output/formatted_text.h"

namespace dtq {

struct KeyStyle {
  std::size_t stack_indent;
  AddressNamer name_address = {};
};

// Without a format, each row is its keys and then its values, in columns.
void write_report(OutputFile& output, const Report& report,
                  const std::optional<PrintFormat>& format, const StringPool& strings,
                  const KeyStyle& style);

}  // namespace dtq
