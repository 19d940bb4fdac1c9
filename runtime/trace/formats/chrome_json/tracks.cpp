#include "runtime/trace/formats/chrome_json/tracks.h"

namespace dtq::chrome {

TrackId Tracks::find(const TraceEvent& event) {
  const std::int32_t pid = event.pid().text.empty() ? 0 : numbers_.number(event.pid());
  const std::int32_t tid = event.tid().text.empty() ? pid : numbers_.number(event.tid());
  const auto [entry, is_new] = ids_.try_emplace({pid, tid}, tracks_.size());
  if (is_new) {
    tracks_.push_back({pid, tid, {}});
  }
  return entry->second;
}

void Tracks::apply_metadata(const TraceEvent& event) {
  Track& track = tracks_[find(event)];
  if (event.name() == "process_name") {
    process_names_[track.pid] = event.given_name();
  } else if (event.name() == "thread_name") {
    track.name = event.given_name();
  }
}

std::string_view Tracks::process_name(TrackId track) const {
  const auto found = process_names_.find(tracks_[track].pid);
  return found != process_names_.end() ? found->second : numbers_.label(tracks_[track].pid);
}

std::string_view Tracks::thread_name(TrackId track) const {
  const Track& found = tracks_[track];
  return found.name.empty() ? numbers_.label(found.tid) : found.name;
}

}  // namespace dtq::chrome
