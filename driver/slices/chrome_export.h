// `dtq dump --format chrome`: the Trace Event Format, which Perfetto's UI opens.
#pragma once

#include "driver/slices/slices.h"
#include "runtime/base/output/output_file.h"

namespace dtq {

// Reads the trace, and writes it as it goes.
void export_chrome_json(Trace& trace, const SliceRequest& request, OutputFile& output);

}  // namespace dtq
