// The kernel's records of tasks, switches and code, as events.
#pragma once

#include "runtime/trace/formats/perf_data/description.h"
#include "runtime/trace/formats/perf_data/record.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"

namespace dtq::perf {

// Whether it is the mapping of the vDSO of a 32-bit process, whose calls have other numbers.
bool shows_narrow_process(const Record& record);

// Whether the script needs the record's event.
bool tells_of_tasks(const Record& record, const Contents& contents);

// `listed` has the build ids that perf has looked up.
void add_task_event(const Record& record, EventHeader stamp, bool is_made_up,
                    const Description& listed, EventBlock& events);

}  // namespace dtq::perf
