// What the page shows of a trace: totals over all of its slices, a sample of them, and its stacks.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "driver/slices/slices.h"
#include "driver/view/call_tree.h"
#include "driver/view/durations.h"
#include "driver/view/flow_arrows.h"
#include "driver/view/left_out_grid.h"
#include "driver/view/slice_sample.h"
#include "driver/view/time_bins.h"

namespace dtq::view {

class TraceDigest final : public SliceSink {
 public:
  // Reads the trace to its end. `budget` is the bytes of slices that may be kept.
  TraceDigest(Trace& trace, const SliceRequest& request, std::size_t budget);
  TraceDigest(const TraceDigest&) = delete;
  TraceDigest& operator=(const TraceDigest&) = delete;

  // As `TraceData` in page/data.d.ts. What does not fit in the budget is dropped for good.
  void write_json(Json& json, std::size_t budget);

  Time origin() const { return extent_.origin; }
  std::uint64_t slices() const { return slices_; }
  std::uint64_t slices_left_out() const { return slices_left_out_; }

 private:
  static constexpr std::size_t rate_bins = 128;
  static constexpr std::size_t coverage_bins = 512;

  struct KindTotals {
    SliceFamily family;
    std::string category;
    std::string name;
    // Whether it stands for all the kinds of its family that came too late to have their own.
    bool is_shared = false;
    // Whether its spans name their parents.
    bool has_parents = false;
    Durations durations = {};
    // The sums of its intervals' shares.
    double total = 0;
    double self = 0;
    std::uint64_t points = 0;
    std::uint64_t unfinished = 0;
    std::uint64_t unopened = 0;
    std::uint64_t left_out = 0;
    Time longest_left_out = 0;
    TimeBins rate = TimeBins(rate_bins);
  };

  // A thread's timeline.
  struct Track {
    std::int32_t pid = 0;
    std::int32_t tid = 0;
    std::string name = {};
    // Likewise, for threads.
    bool is_shared = false;
    TimeBins left_out = TimeBins(coverage_bins);
  };

  // A CPU's timeline shows what ran on it, or in a trace without switches where events happened.
  struct CpuTrack {
    TimeBins running_left_out = TimeBins(coverage_bins);
    TimeBins events_left_out = TimeBins(coverage_bins);
  };

  bool observe(const RawFiring& firing) override;
  void add(const Slice& slice) override;
  void add(const FlowEvent& event, const RawFiring& firing) override;

  void add_arrow(const FlowEvent& from, const FlowEvent& to);
  void count(SampledSlice& slice, Time total);
  std::uint32_t kind_of(const SliceKind& kind);
  std::uint32_t track_of(const ThreadIdentity& thread);
  void add_stacks(const RawFiring& firing);
  std::string fields_of(const Slice& slice, const SampledSlice& sampled);
  void count_left_out(const SampledSlice& slice);

  void write_kind(Json& json, KindTotals& kind) const;
  void add_tracks(Json& json);

  Trace& trace_;
  std::vector<KindTotals> kinds_;
  // By SliceKind::id, and by family.
  std::vector<std::optional<std::uint32_t>> kind_places_;
  std::map<SliceFamily, std::uint32_t> shared_kinds_;
  std::vector<Track> tracks_;
  // By pid and tid. Each CPU's idle thread has tid 0, so there the slot tells them apart.
  boost::unordered_flat_map<std::tuple<std::int32_t, std::int32_t, std::uint32_t>, std::uint32_t>
      track_places_;
  std::pair<decltype(track_places_)::key_type, std::optional<std::uint32_t>> last_track_;
  std::map<std::int32_t, CpuTrack> cpus_;
  // By the probes whose stacks they hold.
  std::map<std::string, CallTree> flames_;
  boost::unordered_flat_map<ProbeId, CallTree*> flame_of_probe_;
  // These two are kept for their room.
  std::string stack_;
  std::string description_;
  SliceSample sample_;
  LeftOutGrid left_out_;
  FlowArrows arrows_;
  std::uint64_t clang_totals_ = 0;
  std::uint64_t slices_ = 0;
  std::uint64_t slices_left_out_ = 0;
  SlicedTrace extent_;
};

}  // namespace dtq::view
