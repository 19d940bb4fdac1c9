#include "runtime/trace/formats/perf_data/format_recovery.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "runtime/trace/formats/perf_data/decompressor.h"
#include "runtime/trace/formats/perf_data/event_table.h"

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

class Examiner {
 public:
  Examiner(const std::vector<Event>& events, std::string_view input)
      : table_(events, input), evidence_(events.size()) {}

  // Returns how many of the bytes were whole records.
  std::size_t examine(std::string_view bytes, bool is_unpacked);
  const Evidence& evidence(std::size_t event) const { return evidence_[event]; }

 private:
  void unpack(const Record& record);
  void examine_sample(std::string_view sample);

  EventTable table_;
  std::vector<Evidence> evidence_;
  // By tid: the event and the number of the last sample that may be an entry.
  std::map<std::int32_t, std::pair<EventIndex, Word>> entries_;
  Decompressor decompressor_;
  std::size_t unpacked_bytes_ = 0;
};

std::size_t Examiner::examine(std::string_view bytes, bool is_unpacked) {
  std::size_t used = 0;
  while (bytes.size() - used >= record_header_size) {
    const auto header = load<perf_event_header>(bytes, used);
    if (!is_plausible(header) || header.size > bytes.size() - used) {
      break;
    }
    const Record record = {header.type, header.misc,
                           bytes.substr(used, header.size).substr(record_header_size)};
    if (record.type == PERF_RECORD_SAMPLE) {
      examine_sample(record.body);
    } else if (record.is_compressed() && !is_unpacked) {
      unpack(record);
    }
    used += header.size;
  }
  return used;
}

void Examiner::unpack(const Record& record) {
  decompressor_.feed(compressed_bytes_of(record));
  while (unpacked_bytes_ < bytes_to_examine && decompressor_.window().size() < max_lookahead &&
         decompressor_.fill(decompressor_.window().size() + 1)) {
    const std::size_t used = examine(decompressor_.window(), true);
    decompressor_.consume(used);
    unpacked_bytes_ += used;
  }
}

void Examiner::examine_sample(std::string_view sample) {
  const EventIndex event = table_.event_of_sample(sample);
  std::string_view payload;
  if (event == no_event || !table_.layout(event).check(sample, payload)) {
    return;
  }
  const Word number = payload.size() >= values_offset ? load<Word>(payload, number_offset) : 0;
  const bool is_number = number >= -1 && number <= max_number;
  Evidence& evidence = evidence_[event];
  evidence.may_be_entry = evidence.may_be_entry && is_number && payload.size() == entry_size;
  evidence.may_be_exit = evidence.may_be_exit && is_number && payload.size() == exit_size;

  const std::int32_t tid = table_.layout(event).stamp(sample).task.tid;
  const auto entry = entries_.find(tid);
  if (evidence.may_be_entry) {
    entries_[tid] = {event, number};
  } else if (evidence.may_be_exit && entry != entries_.end() && entry->second.second == number) {
    evidence.answers[entry->second.first].insert(number);
  }
}

TracepointFormat format_for(const Event& event, bool is_entry) {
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
  const std::vector<Event>& events = description.events;
  const auto lacks_format = [&](const Event& event) {
    return event.attr.type == PERF_TYPE_TRACEPOINT && description.format_of(event) == nullptr;
  };
  if (std::ranges::count_if(events, lacks_format) < 2) {
    return;
  }
  Examiner examiner(events, input.name());
  examiner.examine(input.read_at(data_offset, bytes_to_examine), false);
  for (std::size_t exit = 0; exit < events.size(); ++exit) {
    for (const auto& [entry, numbers] : examiner.evidence(exit).answers) {
      const auto [low, high] = std::minmax(events[entry].attr.config, events[exit].attr.config);
      if (numbers.size() > 1 && high - low == 1 && examiner.evidence(entry).may_be_entry &&
          examiner.evidence(exit).may_be_exit && lacks_format(events[entry]) &&
          lacks_format(events[exit])) {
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
