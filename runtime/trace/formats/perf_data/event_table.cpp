#include "runtime/trace/formats/perf_data/event_table.h"

#include <fmt/format.h>
#include <linux/perf_event.h>

#include <algorithm>

#include "runtime/base/error.h"

namespace dtq::perf {
namespace {

constexpr std::uint64_t max_near_ids = 1 << 20;

// Whether the record's size agrees with its content, where the content can tell.
bool has_right_size(const Record& record) {
  constexpr std::size_t task_size = 8;
  // What may follow a name: its padding, and a trailer.
  constexpr std::size_t max_slack = 64;
  switch (record.type) {
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      return mapped_file_of(record).size() - until_nul(mapped_file_of(record)).size() <= max_slack;
    case PERF_RECORD_COMM:
      return record.body.size() - task_size - until_nul(record.body.substr(task_size)).size() <=
             max_slack;
    default:
      return true;
  }
}

}  // namespace

EventTable::EventTable(std::span<const OpenedEvent> events, std::string_view input) {
  if (events.empty() || events.size() >= no_event) {
    throw Error(fmt::format("cannot read {}: its list of events is missing or damaged", input));
  }
  for (const OpenedEvent& event : events) {
    layouts_.emplace_back(event.attr);
    const std::optional<std::size_t> offset = layouts_.back().id_offset();
    if (events.size() > 1 && (!offset || offset != layouts_.front().id_offset())) {
      throw Error(fmt::format(
          "cannot read {}: its samples do not say which of its events they belong to", input));
    }
    id_offset_ = offset.value_or(0);
  }
  index_ids(events);
}

void EventTable::index_ids(std::span<const OpenedEvent> events) {
  for (const OpenedEvent& event : events) {
    for (const std::uint64_t id : event.ids) {
      first_id_ = std::min(first_id_, id);
    }
  }
  // The records that perf makes up have the id 0, and the layout of the first event.
  far_ids_[0] = 0;
  for (std::size_t index = 0; index < events.size(); ++index) {
    for (const std::uint64_t id : events[index].ids) {
      if (id - first_id_ < max_near_ids) {
        near_ids_.resize(std::max<std::size_t>(near_ids_.size(), id - first_id_ + 1), no_event);
        near_ids_[id - first_id_] = static_cast<EventIndex>(index);
      } else {
        far_ids_[id] = static_cast<EventIndex>(index);
      }
    }
  }
}

EventIndex EventTable::event_of_far_id(std::uint64_t id) const {
  const auto found = far_ids_.find(id);
  return found == far_ids_.end() ? no_event : found->second;
}

std::optional<EventHeader> EventTable::stamp_of(const Record& record) const {
  const std::string_view body = record.body;
  const std::optional<std::size_t> from_end = layouts_.front().id_offset_from_end();
  EventIndex event = 0;
  if (layouts_.size() > 1 && from_end && *from_end <= body.size()) {
    event = event_of_id(load<std::uint64_t>(body, body.size() - *from_end));
  }
  if (event == no_event ||
      body.size() < least_body_size(record.type) + layouts_[event].trailer_size() ||
      !has_right_size(record)) {
    return std::nullopt;
  }
  return layouts_[event].trailer_stamp(body);
}

}  // namespace dtq::perf
