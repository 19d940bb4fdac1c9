#include "driver/session/trace.h"

#include <algorithm>
#include <utility>

#include "runtime/base/clock.h"
#include "runtime/base/error.h"
#include "runtime/base/output/whole_file.h"
#include "runtime/trace/live/command.h"
#include "runtime/trace/pipeline/formats.h"
#include "runtime/trace/providers/derived_probes.h"

namespace dtq {

bool EventOrigin::is_stored() const {
  return !traces.empty() && std::ranges::none_of(traces, [](const std::string& path) {
    return path == "-" || is_stream(path);
  });
}

std::vector<std::string> EventOrigin::inputs() const {
  if (!live.command) {
    return traces;
  }
  try {
    const std::string program = live::split_command(*live.command).front();
    return program.find('/') != std::string::npos ? std::vector{program} : traces;
  } catch (const Error&) {
    return {};  // the run itself will say what is wrong with the command
  }
}

Trace::Trace(EventOrigin origin, const StopRequest& stop, Messenger messenger)
    : origin_(std::move(origin)), stop_(stop), messenger_(std::move(messenger)) {
  if (origin_.recording) {
    refuse_to_overwrite(origin_.inputs(), origin_.recording->path);
    origin_.recording->can_be_repeated = origin_.is_stored();
  }
  const SourceContext context = {catalogue_, strings_, report_, stop, &origin_.read_options};
  source_ = limit_to_window(open(context), origin_.window, context);
  if (origin_.recording) {
    std::unique_ptr<Recorder> recorder =
        make_recorder(std::move(source_), *origin_.recording, context);
    recorder_ = recorder.get();
    source_ = std::move(recorder);
  }
  // A recording holds the probes that these are derived from.
  source_ = with_derived_probes(std::move(source_), context);
}

std::unique_ptr<Source> Trace::open(const SourceContext& context) const {
  if (origin_.open_source) {
    return origin_.open_source(context);
  }
  if (origin_.traces.empty()) {
    return open_live(origin_.live, context);
  }
  std::vector<MergeInput> inputs;
  inputs.reserve(origin_.traces.size());
  for (const std::string& path : origin_.traces) {
    inputs.push_back({open_trace(path, context), path});
  }
  for (const auto& [place, offset] : origin_.clock_offsets) {
    inputs.at(place).clock_offset = offset;
  }
  return merge_sources(std::move(inputs), origin_.pids, context);
}

void Trace::configure(const std::vector<std::string>& options) {
  Options parsed;
  for (const std::string& assignment : options) {
    set_option(parsed, assignment);
  }
  source_->configure(parsed);
}

void Trace::discover_all(const std::vector<std::string>& options) {
  configure(options);
  source_->discover({});
}

void Trace::start(CapturePlan plan) {
  plan_ = std::move(plan);
  // Merging, cutting to a window and recording all go by time, whatever the script needs.
  const bool is_one_source = origin_.traces.size() == 1 || info().is_live;
  if (!is_one_source || !origin_.clock_offsets.empty() || origin_.window.from ||
      origin_.window.to || origin_.recording) {
    plan_.forgo_short_cuts();
  }
  // A recording holds every probe that its descriptions match.
  for (Enabling& enabling : origin_.recording ? plan_.enablings : std::span<Enabling>()) {
    enabling.needed_arguments.clear();
  }
  filter_.emplace(catalogue_, plan_);
  source_->start(*filter_);
}

void Trace::read(const std::function<void(const Batch&)>& visit) {
  Batch batch(plan_);
  for (bool has_more = true; has_more; batch.clear()) {
    has_more = source_->read(batch);
    visit(batch);
    after_batch();
  }
}

void Trace::after_batch() {
  for (; notices_told_ < report_.notices().size(); ++notices_told_) {
    messenger_(Severity::note, describe(report_.notices()[notices_told_]));
  }
  constexpr Time progress_period = 100'000'000;
  if (listener_ && read_clock(CLOCK_MONOTONIC) >= next_progress_) {
    next_progress_ = read_clock(CLOCK_MONOTONIC) + progress_period;
    listener_(events_read());
  }
}

// Where there is a raw layer, each event fires exactly one of its probes.
std::uint64_t Trace::events_read() {
  std::uint64_t raw = 0;
  std::uint64_t others = 0;
  for (ProbeId probe = 0; probe < catalogue_.size(); ++probe) {
    (catalogue_[probe].name.provider == "event" ? raw : others) += (*filter_)[probe].occurrences;
  }
  return raw > 0 ? raw : others;
}

void Trace::finish() {
  if (recorder_ != nullptr) {
    recorder_->finish();
  }
  after_batch();
  tell_losses();
  if (was_stopped()) {
    messenger_(Severity::note, "stopped; the answer is for the events read so far");
  }
}

void Trace::tell_losses() const {
  for (const TraceReport::Entry& loss : report_.losses()) {
    messenger_(Severity::warning, describe(loss));
  }
}

}  // namespace dtq
