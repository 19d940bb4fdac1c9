#include "runtime/trace/formats/chrome_json/chrome_json_format.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/probe.h"
#include "runtime/base/error.h"
#include "runtime/base/input/input.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/formats/chrome_json/trace_event.h"
#include "runtime/trace/formats/chrome_json/trace_file.h"
#include "runtime/trace/formats/chrome_json/trace_profiles.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/task_numbers.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/formats/trace_events/span_writer.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/span_step.h"
#include "runtime/trace/model/trace_report.h"

// Chrome's Trace Event Format. Its events come in any order, and the names of threads and the tie
// to the calendar often come last. So the file is read twice: when it is opened, for its probes,
// fields and names, and when the plan is known, for its events.
namespace dtq::chrome {
namespace {

class ChromeReader final : public Reader, public EventDecoder {
 public:
  ChromeReader(Input input, const SourceContext& context)
      : EventDecoder(&input_),
        report_(context.report),
        input_(std::move(input)),
        event_(table_),
        writer_(contents, table_, context) {
    contents.name = input_.name();
    contents.info = {.format = "Chrome JSON trace", .has_timestamps = true};
    contents.has_unpaired_spans = true;
    input_.mark();
    set_clock(survey(report_));
    if (has_profiles_) {
      profiles_.emplace(contents, context, shift_);
    }
  }

  EventDecoder& decoder() override { return *this; }

  std::string advice(std::string_view missing) const override {
    if (missing == "walltimestamp") {
      return "its times count from a start that it does not give";
    }
    if (has_profiles_ && missing != "span" && missing != "flow" && !missing.starts_with("args")) {
      return "such a trace has only spans, flows and samples, and only the samples have a ustack()";
    }
    return missing == "span" || missing == "flow" || missing.starts_with("args")
               ? ""
               : "such a trace has only span::: and flow::: probes, with their arguments as "
                 "args->NAME";
  }

  bool discover(const ProbeName& pattern) override {
    writer_.discover(pattern);
    if (pattern == ProbeName() && unmapped_ > 0) {
      contents.notice(report_, Notice::remark("phases-unread",
                                              "{} of other phases, such as objects, fired no probe",
                                              counted(unmapped_, "event")));
    }
    return false;
  }

  void discover_field(std::string_view path) override {
    writer_.discover_field(path, [&] {
      input_.rewind();
      survey(told_already_);
    });
  }

  void start(const CapturePlan& plan) override {
    std::vector<records::FieldId> fields = writer_.start(plan);
    std::ranges::copy(event_.fields(), std::back_inserter(fields));
    table_.want_only(fields);
    if (plan.reads_ids) {
      numbers_.report(input_.name(), report_);
    }
    if (profiles_) {
      profiles_->start(plan);
    }
    if (profiles_ && !profiles_->is_wanted()) {
      profiles_.reset();
    }
    input_.rewind();
    input_.unmark();
    file_.emplace(input_, table_, told_already_);
  }

  // What a program has added to the file since the survey is left out.
  ReadStatus decode(EventBlock& events, std::uint64_t until) override {
    if (place_ == 0 && !contents.types.empty()) {
      events.observe(static_cast<Time>(earliest_ + shift_));
      events.observe(static_cast<Time>(latest_ + shift_));
    }
    for (bool wants_more = true; wants_more; ++place_) {
      if (place_ == event_count_ || !file_->next()) {
        event_count_ = place_;
        return profiles_ && profiles_->add_samples(events) ? ReadStatus::ready : ReadStatus::ended;
      }
      add_event(events);
      keep_profile_piece();
      wants_more = input_.offset() < until;
    }
    return ReadStatus::ready;
  }

 private:
  // The place of the event's thread in Contents::tracks.
  std::uint32_t find_track() {
    const std::int32_t pid = event_.pid().text.empty() ? 0 : numbers_.number(event_.pid());
    const std::int32_t tid = event_.tid().text.empty() ? pid : numbers_.number(event_.tid());
    const auto [entry, is_new] = tracks_.try_emplace({pid, tid}, contents.tracks.size());
    if (is_new) {
      contents.tracks.push_back(
          {pid, tid, std::string(numbers_.label(pid)), std::string(numbers_.label(tid))});
    }
    return entry->second;
  }

  // Metadata can come anywhere in the file, and holds for all of it.
  void take_metadata(std::map<std::int32_t, std::string>& process_names) {
    Contents::Track& track = contents.tracks[find_track()];
    if (event_.name() == "process_name") {
      process_names[track.pid] = event_.given_name();
    } else if (event_.name() == "thread_name") {
      track.thread = event_.given_name().empty() ? numbers_.label(track.tid) : event_.given_name();
    }
  }

  // Nothing unless the event at hand fires a probe. Its time is not yet shifted.
  std::optional<trace_events::Step> usable_step(const TraceFile& file, TraceReport& report) {
    const std::optional<SpanPhase> phase = trace_events::phase_of(event_.letter());
    const std::optional<std::int64_t> time = phase ? event_.time() : std::nullopt;
    const bool has_duration = phase == SpanPhase::complete && event_.has_duration();
    const std::optional<std::int64_t> duration = has_duration ? event_.duration() : std::nullopt;
    std::string_view cause;
    if (event_.letter() == 0) {
      cause = event_.is_empty() ? "" : "an event without a phase";
    } else if (!phase || (is_flow(*phase) && (!time || event_.id().empty()))) {
      return std::nullopt;
    } else if (!time) {
      cause = "an event without a number for `ts`";
    } else if (has_duration && !duration) {
      cause = "an event without a number for `dur`";
    } else {
      return make_step(*phase, *time, duration.value_or(-1));
    }
    if (!cause.empty()) {
      report.add_loss(Loss::records_damaged, input_.name(), file.place().text(), cause);
    }
    return std::nullopt;
  }

  trace_events::Step make_step(SpanPhase phase, std::int64_t time, std::int64_t duration) {
    flow_ = is_flow(phase) ? std::nullopt : event_.attached_flow();
    return {.phase = phase,
            .category = event_.category(),
            .name = event_.name(),
            .track = find_track(),
            .flows = flow_ ? std::span(&*flow_, 1) : std::span<AttachedFlow>(),
            .time = static_cast<Time>(time),
            .duration = duration < 0 ? std::nullopt : std::optional<Time>(duration)};
  }

  // What the event at hand is to a profile, if anything.
  std::optional<ProfilePiece::Kind> piece_kind(const TraceFile& file) const {
    using enum ProfilePiece::Kind;
    const std::string_view name = event_.name();
    std::optional<ProfilePiece::Kind> kind;
    if (event_.letter() == 'P' && (name == "Profile" || name == "ProfileChunk")) {
      kind = name == "Profile" ? head : chunk;
    } else if (name == "CpuProfile" && contains(file.text(), "\"cpuProfile\"")) {
      kind = whole;
    }
    return kind && event_.time() ? kind : std::nullopt;
  }

  void keep_profile_piece() {
    if (const auto kind = profiles_ ? piece_kind(*file_) : std::nullopt) {
      profiles_->add(event_.id(), {*kind, *event_.time(), find_track(), file_->place().number,
                                   std::string(file_->text())});
    }
  }

  void note_time(std::int64_t time) {
    earliest_ = std::min(time, earliest_);
    latest_ = std::max(time, latest_);
  }

  // Returns the file's tie to the calendar.
  std::optional<std::int64_t> survey(TraceReport& report) {
    TraceFile file(input_, table_, report);
    std::map<std::int32_t, std::string> process_names;
    unmapped_ = 0;
    for (event_count_ = 0; file.next(); ++event_count_) {
      const bool is_piece = piece_kind(file).has_value();
      has_profiles_ |= is_piece;
      if (const std::optional<trace_events::Step> step = usable_step(file, report)) {
        note_time(static_cast<std::int64_t>(step->time));
        writer_.survey(*step, file.place());
      } else if (is_piece) {
        note_time(*event_.time());
        find_track();
      } else if (event_.letter() == 'M') {
        take_metadata(process_names);
      } else if (event_.letter() != 0 && is_other_phase()) {
        ++unmapped_;
      }
    }
    for (Contents::Track& track : contents.tracks) {
      if (const auto found = process_names.find(track.pid); found != process_names.end()) {
        track.process = found->second;
      }
    }
    if (!file.has_event_list() && !input_.was_stopped()) {
      throw Error(fmt::format("{} has no `traceEvents`", input_.name()));
    }
    writer_.end_survey();
    return file.calendar_origin();
  }

  // A flow's event comes here if it lacks an id or a time.
  bool is_other_phase() const {
    const std::optional<SpanPhase> phase = trace_events::phase_of(event_.letter());
    return !phase || is_flow(*phase);
  }

  void set_clock(std::optional<std::int64_t> calendar_origin) {
    shift_ = -std::min<std::int64_t>(earliest_, 0);
    if (shift_ > 0) {
      contents.notice(report_,
                      Notice::remark("negative-times",
                                     "it has negative times, so all are later by {} ns", shift_));
    }
    if ((has_profiles_ || !contents.types.empty()) &&
        earliest_ >= records::earliest_calendar_time) {
      contents.info.wall_clock_offset = 0;
    } else if (calendar_origin) {
      contents.info.wall_clock_offset = *calendar_origin - shift_;
    }
  }

  // A flow that is bound to the next slice has a say in that slice's serial.
  bool is_unwanted_flow() const {
    const char letter = event_.letter();
    return !contents.wants_flows && (letter == 's' || letter == 't' || letter == 'f') &&
           !event_.binds_next();
  }

  void add_event(EventBlock& events) {
    std::optional<trace_events::Step> step =
        is_unwanted_flow() ? std::nullopt : usable_step(*file_, told_already_);
    if (!step) {
      return;
    }
    step->time += static_cast<Time>(shift_);
    step->id = event_.id();
    if (step->phase == SpanPhase::async_begin || step->phase == SpanPhase::async_end ||
        is_flow(step->phase)) {
      event_.name_tree(tree_);
      step->tree = tree_;
      step->binds_next = event_.binds_next();
    }
    writer_.add(*step, file_->place(), events);
  }

  TraceReport& report_;
  // Damage is told by the first reading only.
  TraceReport told_already_;
  Input input_;
  records::FieldTable table_;
  TraceEvent event_;
  trace_events::SpanWriter writer_;
  bool has_profiles_ = false;
  // From start() on, only if the script has a use for them.
  std::optional<TraceProfiles> profiles_;
  // What the step at hand refers to.
  std::optional<AttachedFlow> flow_;
  std::string tree_;
  records::TaskNumbers numbers_;
  // By pid and tid.
  boost::unordered_flat_map<std::pair<std::int32_t, std::int32_t>, std::uint32_t> tracks_;
  std::uint64_t event_count_ = 0;
  std::uint64_t unmapped_ = 0;
  std::int64_t earliest_ = std::numeric_limits<std::int64_t>::max();
  std::int64_t latest_ = std::numeric_limits<std::int64_t>::min();
  std::int64_t shift_ = 0;
  std::optional<TraceFile> file_;
  // Of the next event to be decoded.
  std::uint64_t place_ = 0;
};

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  return std::make_unique<ChromeReader>(std::move(input), context);
}

}  // namespace
}  // namespace dtq::chrome

namespace dtq {

Format chrome_json_format() {
  return {"Chrome JSON", chrome::is_trace_file, chrome::open};
}

}  // namespace dtq
