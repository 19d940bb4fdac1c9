#pragma once

#include <memory>
#include <string>

#include "runtime/trace/formats/logs/record_reader.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/model/source.h"

namespace dtq::logs {

// A program's own log, in which each record fires one event:::NAME. `format` is for TraceInfo.
std::unique_ptr<Source> open_log(Input input, const ReaderFactory& make_reader, std::string format,
                                 const ReadOptions& options, const SourceContext& context);

}  // namespace dtq::logs
