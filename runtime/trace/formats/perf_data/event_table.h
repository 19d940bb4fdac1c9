// Tells which event a record belongs to. Its layout depends on that, and so does the place of the
// id that says so; perf breaks the circle by giving the id the same place for all events.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/base/input/cursor.h"
#include "runtime/trace/formats/perf_data/description.h"
#include "runtime/trace/formats/perf_data/record.h"
#include "runtime/trace/formats/perf_data/sample_layout.h"
#include "runtime/trace/model/event.h"

namespace dtq::perf {

// A position in Description::events.
using EventIndex = std::uint16_t;
inline constexpr EventIndex no_event = std::numeric_limits<EventIndex>::max();

class EventTable {
 public:
  // Throws Error, naming `input`, if there are no events or they cannot be told apart.
  EventTable(std::span<const OpenedEvent> events, std::string_view input);

  const SampleLayout& layout(EventIndex event) const { return layouts_[event]; }

  // `no_event` if it has an id that no event has.
  EventIndex event_of_sample(std::string_view sample) const {
    if (layouts_.size() == 1) {
      return 0;
    }
    return sample.size() >= id_offset_ + sizeof(std::uint64_t)
               ? event_of_id(load<std::uint64_t>(sample, id_offset_))
               : no_event;
  }

  // For the kernel's other records. Nothing if the record is damaged.
  std::optional<EventHeader> stamp_of(const Record& record) const;

 private:
  EventIndex event_of_id(std::uint64_t id) const {
    return id - first_id_ < near_ids_.size() ? near_ids_[id - first_id_] : event_of_far_id(id);
  }
  EventIndex event_of_far_id(std::uint64_t id) const;
  void index_ids(std::span<const OpenedEvent> events);

  std::vector<SampleLayout> layouts_;
  std::size_t id_offset_ = 0;
  // The kernel counts ids up, so those of one recording are mostly close together.
  std::uint64_t first_id_ = std::numeric_limits<std::uint64_t>::max();
  std::vector<EventIndex> near_ids_;
  boost::unordered_flat_map<std::uint64_t, EventIndex> far_ids_;
};

}  // namespace dtq::perf
