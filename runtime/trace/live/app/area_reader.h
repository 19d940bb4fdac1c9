// Reads one area for the length of a run: switches on the probes that are wanted, puts their events
// in the queue, and switches them off again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/base/clock.h"
#include "runtime/trace/live/app/shared_area.h"
#include "runtime/trace/live/app/site_list.h"
#include "runtime/trace/live/app/writer_threads.h"

namespace dtq::live::app {

class AreaReader {
 public:
  // What the areas of a run share. It outlives them.
  struct Run {
    SiteList& sites;
    WriterThreads& threads;
    EventQueue& queue;
  };

  // With `is_all_traced`, no process that is not traced has the area. Throws Error if another dtq
  // is reading it.
  AreaReader(SharedArea area, bool is_all_traced, const Run& run);
  AreaReader(const AreaReader&) = delete;
  AreaReader& operator=(const AreaReader&) = delete;
  ~AreaReader();

  const SharedArea& area() const { return area_; }
  bool is_all_traced() const { return is_all_traced_; }
  // Of the first event that had been kept for a reader, or else when this one began.
  Time earliest_kept() const { return earliest_kept_; }

  // `now` is from just before the call. Returns a time that no later record is earlier than.
  Time drain(Time now);

 private:
  struct Site {
    // Nothing if it is not wanted.
    std::optional<std::uint32_t> number;
    std::size_t argument_count;
    // A bit for each argument.
    unsigned strings;
  };

  // How far a block has been read.
  struct Progress {
    std::size_t offset = 0;
    // No record that is yet to come is earlier. Nothing if the block has not been seen taken.
    std::optional<Time> floor = {};
    // Since when it has been busy with one and the same record.
    std::optional<Time> busy_since = {};
    bool is_damaged = false;
  };

  void claim();
  void review_gates(bool is_first);
  void tell_of_losses();
  const Site* site_of(std::size_t entry);
  bool is_possible(Time time);
  void add_event(const probe::Record& record, const Site& site, std::string_view body,
                 std::size_t text_size);

  Time read_blocks();
  Time read_block(std::size_t index);
  bool begin_block(probe::BlockOwner owner);
  bool read_records(const probe::Block& block, std::size_t used, Progress& progress);
  bool take(const probe::Record& record, std::string_view body);

  SharedArea area_;
  bool is_all_traced_;
  Run run_;
  std::vector<Progress> progress_;
  std::uint32_t pid_namespace_;
  Time start_ = read_clock(CLOCK_MONOTONIC);
  // Earlier records are left over from another reader.
  Time wanted_since_ = start_;
  Time now_ = start_;
  Time last_read_ = 0;
  // No record can be from outside these times, unless its clock is another.
  Time earliest_possible_;
  Time latest_possible_ = 0;
  std::uint32_t changes_seen_ = 0;
  std::vector<std::optional<Site>> sites_;
  Time earliest_kept_ = start_;
  std::string copy_;

  // Of the block that is being read. There is no thread if its ids mean nothing here.
  probe::BlockOwner owner_ = {};
  WriterThreads::Thread* thread_ = nullptr;
  std::optional<bool> is_traced_;
};

}  // namespace dtq::live::app
