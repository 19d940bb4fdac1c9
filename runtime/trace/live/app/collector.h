// Gathers the events of <dtq/probe.h> from the traced processes, beside whichever back end runs.
#pragma once

#include <list>
#include <set>

#include "runtime/trace/live/app/area_reader.h"
#include "runtime/trace/live/backend.h"

namespace dtq::live::app {

class Collector {
 public:
  // The target has a pid. `buffer_size` is that of the invitation, or 0 for the usual, and
  // `tells_of_lives` is as in WriterThreads. The sites and the queue outlive it. Throws Error.
  Collector(const Target& target, std::uint64_t buffer_size, bool tells_of_lives, SiteList& sites,
            EventQueue& queue);
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;

  // As Backend::drain.
  Time drain(bool is_last);

  // Whether the last drain found events.
  bool is_busy() const { return is_busy_; }
  // Whether a traced process that has probes is still there.
  bool has_writers() const;
  // The time of the first event that the target had kept for a reader, or else when this began.
  Time earliest_kept() const;

 private:
  void adopt_areas_of_family(std::int32_t root);
  void adopt_uninvited();
  void adopt(const AreaFacts& facts, bool is_all_traced);
  void tell_of_unread(std::int32_t pid, std::string_view reason);
  Time read_areas(Time now, bool is_last);

  WriterThreads threads_;
  AreaReader::Run run_;
  // The invitations come first, one for each of the target's roots.
  std::list<AreaReader> readers_;
  std::ptrdiff_t invitations_ = 0;
  // The ids of those that have been adopted, or passed over.
  std::set<int> known_areas_;
  Time next_search_ = 0;
  bool is_busy_ = false;
};

}  // namespace dtq::live::app
