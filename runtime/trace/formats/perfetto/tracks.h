// Each track event is on a track. That is a thread's own, or one that a program has made for a
// counter or for work that moves among threads. Tracks form a tree, and belong to the nearest
// thread or process above them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "runtime/trace/formats/perfetto/tasks.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"

namespace dtq::perfetto {

class Tracks {
 public:
  struct Counter {
    std::string category = {};
    std::int64_t multiplier = 1;
    bool is_incremental = false;
  };

  struct Track {
    std::string name = {};
    std::optional<Counter> counter = {};
    // In Contents::tracks.
    std::uint32_t place = 0;
    // Whether it belongs to a thread.
    bool is_threads = false;
  };

  Tracks(Contents& contents, Tasks& tasks) : contents_(&contents), tasks_(&tasks) {}

  void describe(std::string_view descriptor);

  // These come after the last descriptor. A track that has none belongs to no process.
  const Track& find(std::uint64_t uuid);
  Track of_thread(TaskId id);
  std::int32_t pid_of(const Track& track) const { return contents_->tracks[track.place].pid; }

  // For a trace that also has the kernel's events, once all its tracks have been found.
  void mark_tasks();

 private:
  struct Described {
    Track track;
    std::uint64_t parent = 0;
    std::optional<std::int32_t> pid;
    std::optional<std::int32_t> tid;
    bool is_placed = false;
  };

  static Counter counter_of(std::string_view descriptor, std::string& name);
  const Described* owner_of(const Described& described) const;
  std::uint32_t add_place(TaskId id, std::string_view name);
  std::uint32_t place_in_process(std::int32_t pid, const std::string& name);
  void place(Described& described);

  Contents* contents_;
  Tasks* tasks_;
  std::unordered_map<std::uint64_t, Described> described_;
  std::optional<Track> undescribed_;
  // Places: of threads by tid and pid, and of the others by pid and name.
  std::map<std::pair<std::int32_t, std::int32_t>, std::uint32_t> threads_;
  std::map<std::pair<std::int32_t, std::string>, std::uint32_t> others_;
};

}  // namespace dtq::perfetto
