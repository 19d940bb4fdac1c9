// The events of one run, wherever they come from, and what the user must be told about them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/engine/incidents.h"
#include "runtime/trace/formats/recording/recorder.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/pipeline/live_source.h"
#include "runtime/trace/pipeline/merged_source.h"
#include "runtime/trace/pipeline/time_window.h"

namespace dtq {

// Where events come from: the traces, or with none the running system.
struct EventOrigin {
  std::vector<std::string> traces = {};
  ReadOptions read_options = {};
  LiveTarget live = {};
  // In nanoseconds, by the trace's place.
  std::map<std::size_t, std::int64_t> clock_offsets = {};
  Pids pids = Pids::apart;
  TimeWindow window = {};
  // If set, the events that the run reads are also recorded.
  std::optional<RecordingOptions> recording = {};
  // If set, it stands in for the traces.
  std::function<std::unique_ptr<Source>(const SourceContext&)> open_source = {};

  // Whether the events are in files, and so can be read again.
  bool is_stored() const;
  // The traces, or the command's program: what no output may replace.
  std::vector<std::string> inputs() const;
};

// Open it, start it with a plan, read it, then finish it. Each step throws Error if it cannot be
// done.
class Trace {
 public:
  Trace(EventOrigin origin, const StopRequest& stop, Messenger messenger);
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;

  // For a run without a script, which would have done these. `options` are as for -x.
  void configure(const std::vector<std::string>& options);
  void discover_all(const std::vector<std::string>& options = {});

  void start(CapturePlan plan);
  // Reads to the end. Whoever reads the source itself calls after_batch().
  void read(const std::function<void(const Batch&)>& visit);
  void after_batch();
  // Whether that has a notice to tell.
  bool has_news() const { return notices_told_ < report_.notices().size(); }
  // Ends the recording, and tells of all that was lost.
  void finish();
  void tell_losses() const;

  // `listener` hears now and then how many events have been read.
  void watch(std::function<void(std::uint64_t)> listener) { listener_ = std::move(listener); }
  // Wanted or not. One event may fire several probes.
  std::uint64_t events_read();

  const EventOrigin& origin() const { return origin_; }
  // Whether a trace was not read to its end. For running processes, a stop is the usual end.
  bool was_stopped() const { return stop_.is_raised() && !info().is_live; }
  bool is_recorded() const { return recorder_ != nullptr; }
  Source& source() { return *source_; }
  const TraceInfo& info() const { return source_->info(); }
  Catalogue& catalogue() { return catalogue_; }
  const Catalogue& catalogue() const { return catalogue_; }
  StringPool& strings() { return strings_; }
  const TraceReport& report() const { return report_; }
  ProbeFilter& filter() { return *filter_; }
  const StopRequest& stop() const { return stop_; }
  const Messenger& messenger() const { return messenger_; }
  // Gives the one that it replaces.
  Messenger set_messenger(Messenger other) { return std::exchange(messenger_, std::move(other)); }

 private:
  std::unique_ptr<Source> open(const SourceContext& context) const;

  EventOrigin origin_;
  const StopRequest& stop_;
  Messenger messenger_;
  std::function<void(std::uint64_t)> listener_;
  Catalogue catalogue_;
  StringPool strings_;
  TraceReport report_;
  std::size_t notices_told_ = 0;
  Time next_progress_ = 0;
  CapturePlan plan_;
  std::optional<ProbeFilter> filter_;
  std::unique_ptr<Source> source_;
  // Somewhere within `source_`.
  Recorder* recorder_ = nullptr;
};

}  // namespace dtq
