#include "runtime/trace/formats/perf_data/format_recovery.h"

#include <fmt/format.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/input/cursor.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/perf_data/event_table.h"
#include "runtime/trace/formats/perf_data/record.h"
#include "runtime/trace/formats/perf_data/record_reader.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq::perf {
namespace {

// Enough to get past the mappings of every process on most machines.
constexpr std::size_t bytes_to_examine = std::size_t{8} << 20;

// On a 64-bit kernel: the common fields, the call's number, and six arguments or a result. perf
// pads a payload so that it ends on a whole word.
constexpr std::uint32_t number_offset = 8;
constexpr std::uint32_t values_offset = 16;
constexpr std::size_t entry_size = values_offset + (6 * 8) + 4;
constexpr std::size_t exit_size = values_offset + 8 + 4;
constexpr Word max_number = 1023;

// What the samples of one event would be, if they were of system calls.
struct Evidence {
  bool may_be_entry = true;
  bool may_be_exit = true;
  // By event: the numbers with which a sample followed one of its samples in the same thread.
  std::map<EventIndex, std::set<Word>> answers;
};

// By event. `bytes` are the first of the recording's records.
std::vector<Evidence> examine(std::string_view bytes, const Input& whole,
                              const std::vector<OpenedEvent>& events) {
  const EventTable table(events, whole.name());
  Input input = Input::stand_in_for(whole);
  input.show(bytes, 0);
  TraceReport ignored;
  RecordReader records(input, bytes.size(), ignored);

  std::vector<Evidence> all(events.size());
  // By tid: the event and the number of the last sample that may be an entry.
  std::map<std::int32_t, std::pair<EventIndex, Word>> entries;
  std::size_t examined = 0;
  for (Record record; examined < bytes_to_examine && records.find(record) == ReadStatus::ready;
       records.pass()) {
    examined += record_header_size + record.body.size();
    const EventIndex event =
        record.type == PERF_RECORD_SAMPLE ? table.event_of_sample(record.body) : no_event;
    std::string_view payload;
    if (event == no_event || !table.layout(event).check(record.body, payload)) {
      continue;
    }
    const Word number = payload.size() >= values_offset ? load<Word>(payload, number_offset) : 0;
    const bool is_number = number >= -1 && number <= max_number;
    Evidence& evidence = all[event];
    evidence.may_be_entry &= is_number && payload.size() == entry_size;
    evidence.may_be_exit &= is_number && payload.size() == exit_size;

    const std::int32_t tid = table.layout(event).stamp(record.body).tid;
    const auto entry = entries.find(tid);
    if (evidence.may_be_entry) {
      entries[tid] = {event, number};
    } else if (evidence.may_be_exit && entry != entries.end() && entry->second.second == number) {
      evidence.answers[entry->second.first].insert(number);
    }
  }
  return all;
}

TracepointFormat format_for(const OpenedEvent& event, bool is_entry) {
  TracepointFormat format = {"raw_syscalls", is_entry ? "sys_enter" : "sys_exit",
                             event.attr.config};
  format.fields.push_back({"id", number_offset, 8, true});
  if (!is_entry) {
    format.fields.push_back({"ret", values_offset, 8, true});
  }
  for (std::uint32_t i = 0; is_entry && i < 6; ++i) {
    format.fields.push_back({fmt::format("args[{}]", i), values_offset + (8 * i), 8});
  }
  return format;
}

}  // namespace

// The kernel numbers the two tracepoints one after the other. Those of a call with six arguments,
// such as mmap, look the same, but have one number only.
void recover_formats(Input& input, std::uint64_t data_offset, Description& description,
                     TraceReport& report) {
  const std::vector<OpenedEvent>& events = description.events;
  const auto lacks_format = [&](const OpenedEvent& event) {
    return event.attr.type == PERF_TYPE_TRACEPOINT && description.format_of(event) == nullptr;
  };
  if (std::ranges::count_if(events, lacks_format) < 2) {
    return;
  }
  const std::vector<Evidence> evidence =
      examine(input.read_at(data_offset, bytes_to_examine), input, events);
  for (std::size_t exit = 0; exit < events.size(); ++exit) {
    for (const auto& [entry, numbers] : evidence[exit].answers) {
      const auto [low, high] = std::minmax(events[entry].attr.config, events[exit].attr.config);
      if (numbers.size() > 1 && high - low == 1 && evidence[entry].may_be_entry &&
          evidence[exit].may_be_exit && lacks_format(events[entry]) && lacks_format(events[exit])) {
        description.formats.push_back(format_for(events[entry], true));
        description.formats.push_back(format_for(events[exit], false));
        report.add_notice(Notice::remark(
            "formats-recovered",
            "{} lacks the formats of its tracepoints; raw_syscalls was recognised by "
            "its content",
            input.name()));
      }
    }
  }
}

}  // namespace dtq::perf
