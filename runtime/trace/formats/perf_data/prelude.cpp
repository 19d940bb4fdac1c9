#include "runtime/trace/formats/perf_data/prelude.h"

#include <linux/perf_event.h>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "runtime/base/input/cursor.h"
#include "runtime/base/input/input.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::perf {
namespace {

// More than the tasks and mappings of any machine. What follows is read as part of the trace.
constexpr std::size_t max_saved_bytes = std::size_t{128} << 20;

bool add_event(std::string_view body, Description& description) {
  const std::size_t size = std::max<std::size_t>(
      load<std::uint32_t>(body, offsetof(perf_event_attr, size)), PERF_ATTR_SIZE_VER0);
  if (size > body.size()) {
    return false;
  }
  description.events.push_back(OpenedEvent::parse(body.substr(0, size), body.substr(size)));
  return true;
}

void update_event(Cursor cursor, Description& description) {
  constexpr std::uint64_t name_update = 2;
  if (cursor.u64() != name_update) {
    return;
  }
  const std::uint64_t id = cursor.u64();
  for (OpenedEvent& event : description.events) {
    if (std::ranges::find(event.ids, id) != event.ids.end()) {
      event.name = until_nul(cursor.rest());
    }
  }
}

// Takes one of perf's own records. False if it is damaged.
bool describe(const Record& record, Description& description) {
  Cursor cursor(record.body);
  switch (record.type) {
    case attr_record:
      return add_event(record.body, description);
    case tracing_data_record:
      return description.add_feature(Feature::tracing_data, record.body);
    case feature_record: {
      const std::uint64_t feature = cursor.u64();
      return feature >= feature_count ||
             description.add_feature(static_cast<Feature>(feature), cursor.rest());
    }
    case build_id_record:
      description.add_build_id(record.misc, record.body);
      return true;
    case event_update_record:
      update_event(cursor, description);
      return true;
    default:
      return true;
  }
}

// perf names the child that will become the command "perf-exec". With -p, and in older versions,
// the target is simply the first task to be named.
void find_target(Prelude& prelude) {
  for (const auto& [record, body] : prelude.records) {
    const bool is_first = !prelude.is_system_wide && !prelude.target_pid;
    if (record.type == PERF_RECORD_COMM && (is_first || name_in(body) == "perf-exec")) {
      prelude.target_pid = load<std::int32_t>(body);
    }
  }
}

}  // namespace

Prelude read_prelude(RecordReader& reader, Description& description) {
  Prelude prelude;
  std::size_t saved_bytes = 0;
  std::optional<bool> follows_tasks;
  Record record;
  while (saved_bytes + (description.events.size() * sizeof(OpenedEvent)) < max_saved_bytes) {
    const ReadStatus status = reader.find(record);
    if (status == ReadStatus::pending) {
      continue;
    }
    if (status == ReadStatus::ended || record.type == PERF_RECORD_SAMPLE) {
      break;
    }
    reader.pass();
    if (record.type == finished_init_record || record.type == finished_round_record) {
      break;
    }
    saved_bytes += record.type == attr_record ? record.body.size() : 0;
    if (record.is_from_kernel() || record.type == auxtrace_record) {
      prelude.records.push_back(
          {{record.type, record.misc, {}, record.offset}, std::string(record.body)});
      saved_bytes += sizeof(Prelude::SavedRecord) + record.body.size();
    } else if (record.type == thread_map_record) {
      // After their number come the tasks on which the events were opened; -1 stands for all.
      follows_tasks = Cursor(record.body.substr(8)).read<std::int32_t>() != unknown_id;
    } else if (!describe(record, description)) {
      reader.report_loss(Loss::records_damaged, record.offset,
                         "the description that precedes the events is damaged");
    }
  }
  // Before it had thread maps, perf showed that it followed a command only by this flag.
  prelude.is_system_wide = !follows_tasks.value_or(std::ranges::any_of(
      description.events, [](const OpenedEvent& event) { return event.attr.enable_on_exec != 0; }));
  find_target(prelude);
  return prelude;
}

}  // namespace dtq::perf
