// The lines that --show-task-events, --show-switch-events and their like add. They are no samples.
#pragma once

#include <string_view>

#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/formats/perf_script/line_syntax.h"

namespace dtq::perf_script {

// `record` is the rest of the line after "PERF_RECORD_". False if it is damaged.
bool take_task_line(const SampleLine& line, std::string_view record, kernel::EventWriter& writer);

}  // namespace dtq::perf_script
