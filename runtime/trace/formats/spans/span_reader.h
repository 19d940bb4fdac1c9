// What the readers of distributed traces share: span:SERVICE:NAME:begin and end.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "runtime/trace/formats/spans/span.h"
#include "runtime/trace/model/reader.h"

namespace dtq::spans {

// Gives the sink all the spans of the input, and reports what is damaged.
using ReadSpans = std::function<void(Input& input, SpanSink& sink, TraceReport& report)>;

std::unique_ptr<Reader> open_spans(Input input, const SourceContext& context, std::string format,
                                   const ReadSpans& read);

}  // namespace dtq::spans
