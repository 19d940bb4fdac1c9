// Reads one area for the length of a run: switches on the probes that are wanted, puts their events
// in the queue, and switches them off again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/trace/live/app/block_reader.h"
#include "runtime/trace/live/app/site_list.h"
#include "runtime/trace/live/app/writer_threads.h"

namespace dtq::live::app {

class AreaReader final : BlockReader::Listener {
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
  ~AreaReader() override;

  const SharedArea& area() const { return area_; }
  bool is_all_traced() const { return is_all_traced_; }
  std::uint64_t event_count() const { return event_count_; }
  // Of the first event that had been kept for a reader, if there was one.
  std::optional<Time> earliest_kept() const { return earliest_kept_; }

  // As BlockReader::read.
  Time drain(Time now);

 private:
  struct Site {
    // Nothing if it is not wanted.
    std::optional<std::uint32_t> number;
    std::size_t argument_count;
    // A bit for each argument.
    unsigned strings;
  };

  void claim();
  void review_gates(bool is_first);
  void tell_of_losses();
  const Site* site_of(std::size_t entry);
  bool is_possible(Time time);
  void add_event(const probe::Record& record, const Site& site, std::string_view body,
                 std::size_t text_size);

  bool begin_block(const probe::BlockOwner& owner) override;
  bool take(const probe::Record& record, std::string_view body) override;
  void found_damage() override;

  SharedArea area_;
  bool is_all_traced_;
  Run run_;
  BlockReader blocks_;
  std::uint32_t pid_namespace_;
  Time start_;
  // Earlier records are left over from another reader.
  Time wanted_since_;
  Time now_;
  // No record can be from outside these times, unless its clock is another.
  Time earliest_possible_;
  Time latest_possible_ = 0;
  std::uint32_t changes_seen_ = 0;
  std::vector<std::optional<Site>> sites_;
  std::uint64_t event_count_ = 0;
  std::optional<Time> earliest_kept_;

  // Of the block that is being read. There is no thread if its ids mean nothing here.
  probe::BlockOwner owner_ = {};
  WriterThreads::Thread* thread_ = nullptr;
  std::optional<bool> is_traced_;
};

}  // namespace dtq::live::app
