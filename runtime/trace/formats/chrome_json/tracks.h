#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/trace/formats/chrome_json/trace_event.h"
#include "runtime/trace/formats/records/task_numbers.h"

namespace dtq::chrome {

using TrackId = std::uint32_t;

// The threads of a trace. Metadata can come anywhere in the file, and holds for all of it.
class Tracks {
 public:
  struct Track {
    std::int32_t pid;
    std::int32_t tid;
    std::string name;
  };

  TrackId find(const TraceEvent& event);
  void apply_metadata(const TraceEvent& event);

  const Track& operator[](TrackId track) const { return tracks_[track]; }
  // These are empty if the trace does not say.
  std::string_view process_name(TrackId track) const;
  std::string_view thread_name(TrackId track) const;

  const records::TaskNumbers& numbers() const { return numbers_; }

 private:
  records::TaskNumbers numbers_;
  std::deque<Track> tracks_;
  std::map<std::pair<std::int32_t, std::int32_t>, TrackId> ids_;
  std::map<std::int32_t, std::string> process_names_;
};

}  // namespace dtq::chrome
