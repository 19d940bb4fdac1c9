#include "runtime/trace/formats/perf_data/prelude.h"

#include <algorithm>

#include "runtime/trace/formats/perf_data/task_records.h"

namespace dtq::perf {
namespace {

// More than the tasks and mappings of any machine. What follows is read as part of the trace.
constexpr std::size_t max_saved_bytes = std::size_t{128} << 20;

class PreludeReader {
 public:
  PreludeReader(RecordReader& reader, Description& description)
      : reader_(&reader), description_(&description) {}

  Prelude read();

 private:
  bool take_own(const Record& record);
  bool add_event(std::string_view body);
  void update_event(Cursor cursor);
  void read_thread_map(Cursor cursor);
  void save(const Record& record);
  void find_target();

  RecordReader* reader_;
  Description* description_;
  Prelude prelude_;
  std::size_t saved_bytes_ = 0;
  std::optional<bool> follows_tasks_;
};

Prelude PreludeReader::read() {
  Record record;
  while (saved_bytes_ < max_saved_bytes &&
         reader_->next(record, true) == RecordReader::Status::record) {
    if (record.type == PERF_RECORD_SAMPLE) {
      reader_->put_back();
      break;
    }
    if (record.type == finished_init_record || record.type == finished_round_record) {
      break;
    }
    if (record.is_from_kernel() || record.type == auxtrace_record) {
      save(record);
    } else if (!take_own(record)) {
      reader_->report_loss(Loss::records_damaged, record.offset,
                           "the description that precedes the events is damaged");
    }
  }
  // Before it had thread maps, perf showed that it followed a command only by this flag.
  prelude_.is_system_wide = !follows_tasks_.value_or(std::ranges::any_of(
      description_->events, [](const Event& event) { return event.attr.enable_on_exec != 0; }));
  find_target();
  return std::move(prelude_);
}

// False if the record is damaged.
bool PreludeReader::take_own(const Record& record) {
  Cursor cursor(record.body);
  switch (record.type) {
    case attr_record:
      return add_event(record.body);
    case tracing_data_record:
      return description_->add_feature(static_cast<std::uint64_t>(Feature::tracing_data),
                                       record.body);
    case feature_record: {
      const std::uint64_t feature = cursor.u64();
      return description_->add_feature(feature, cursor.rest());
    }
    case build_id_record:
      description_->add_build_id(record.misc, record.body);
      return true;
    case event_update_record:
      update_event(cursor);
      return true;
    case thread_map_record:
      read_thread_map(cursor);
      return true;
    default:
      return true;
  }
}

bool PreludeReader::add_event(std::string_view body) {
  const std::size_t size = std::max<std::size_t>(
      load<std::uint32_t>(body, offsetof(perf_event_attr, size)), PERF_ATTR_SIZE_VER0);
  if (size > body.size()) {
    return false;
  }
  description_->events.push_back(Event::parse(body.substr(0, size), body.substr(size)));
  saved_bytes_ += sizeof(Event) + body.size();
  return true;
}

void PreludeReader::update_event(Cursor cursor) {
  constexpr std::uint64_t name_update = 2;
  if (cursor.u64() != name_update) {
    return;
  }
  const std::uint64_t id = cursor.u64();
  for (Event& event : description_->events) {
    if (std::ranges::find(event.ids, id) != event.ids.end()) {
      event.name = until_nul(cursor.rest());
    }
  }
}

// The tasks on which the events were opened; -1 stands for all.
void PreludeReader::read_thread_map(Cursor cursor) {
  cursor.u64();  // how many
  follows_tasks_ = cursor.read<std::int32_t>() != unknown_id;
}

void PreludeReader::save(const Record& record) {
  prelude_.records.push_back(
      {{record.type, record.misc, {}, record.offset}, std::string(record.body)});
  saved_bytes_ += sizeof(Prelude::SavedRecord) + record.body.size();
}

// perf names the child that will become the command "perf-exec". With -p, and in older versions,
// the target is simply the first task to be named.
void PreludeReader::find_target() {
  for (const auto& [record, body] : prelude_.records) {
    if (record.type != PERF_RECORD_COMM) {
      continue;
    }
    const bool is_first = !prelude_.is_system_wide && !prelude_.target_pid;
    if (is_first || name_in(body) == "perf-exec") {
      prelude_.target_pid = load<std::int32_t>(body);
    }
  }
}

}  // namespace

Prelude read_prelude(RecordReader& reader, Description& description) {
  return PreludeReader(reader, description).read();
}

}  // namespace dtq::perf
