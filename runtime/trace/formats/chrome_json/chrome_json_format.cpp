#include "runtime/trace/formats/chrome_json/chrome_json_format.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/probe.h"
#include "runtime/base/error.h"
#include "runtime/base/input/input.h"
#include "runtime/base/spelling.h"
#include "runtime/base/text_hash.h"
#include "runtime/trace/formats/chrome_json/trace_event.h"
#include "runtime/trace/formats/chrome_json/trace_file.h"
#include "runtime/trace/formats/records/field_columns.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/schema.h"
#include "runtime/trace/formats/records/task_numbers.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/span_step.h"
#include "runtime/trace/model/trace_report.h"

// Chrome's Trace Event Format. Its events come in any order, and the names of threads and the tie
// to the calendar often come last. So the file is read twice: when it is opened, for its probes,
// fields and names, and when the plan is known, for its events.
namespace dtq::chrome {
namespace {

EventType::Role role_of(SpanPhase phase) {
  using enum EventType::Role;
  if (phase == SpanPhase::async_begin || phase == SpanPhase::async_end) {
    return async_span;
  }
  return phase == SpanPhase::instant ? instant : (phase == SpanPhase::counter ? counter : slice);
}

class ChromeReader final : public Reader, public EventDecoder {
 public:
  ChromeReader(Input input, const SourceContext& context)
      : EventDecoder(&input_),
        report_(context.report),
        input_(std::move(input)),
        event_(table_),
        schema_(context.catalogue, table_, or_defaults(context.read_options), span_signature(),
                std::string(TraceEvent::arguments)) {
    contents.name = input_.name();
    contents.info = {.format = "Chrome JSON trace", .has_timestamps = true};
    contents.has_unpaired_spans = true;
    input_.mark();
    set_clock(survey(report_));
  }

  EventDecoder& decoder() override { return *this; }

  std::string advice(std::string_view missing) const override {
    if (missing == "walltimestamp") {
      return "its times count from a start that it does not give";
    }
    return missing == "span" || missing.starts_with("args")
               ? ""
               : "such a trace has only span::: probes, with their arguments as args->NAME";
  }

  bool discover(const ProbeName& pattern) override {
    for (const auto& [key, type] : types_) {
      const auto [opening, closing] = span_probes(contents.types[type.number]);
      if (pattern_matches(pattern, opening) || pattern_matches(pattern, closing)) {
        schema_.mark_named(type.kind);
      }
    }
    if (pattern == ProbeName()) {
      table_.report(input_.name(), report_);
      if (unmapped_ > 0) {
        contents.notice(report_, Notice::remark("phases-unread",
                                                "{} of other phases, such as flows, fired no probe",
                                                counted(unmapped_, "event")));
      }
    }
    return false;
  }

  void discover_field(std::string_view path) override {
    const std::optional<std::string> table_path = schema_.table_path(path);
    if (!table_path) {
      return;
    }
    // It may be among those that were left out for their number.
    if (table_.has_omissions() && !schema_.is_known(path)) {
      table_.seek(*table_path);
      input_.rewind();
      survey(told_already_);
    }
    schema_.settle(path, false);
  }

  void start(const CapturePlan& plan) override {
    schema_.close();
    columns_.emplace(schema_, plan, report_, input_.name());
    std::vector<records::FieldId> fields = columns_->fields();
    std::ranges::copy(event_.fields(), std::back_inserter(fields));
    table_.want_only(fields);
    if (plan.reads_ids) {
      numbers_.report(input_.name(), report_);
    }
    input_.rewind();
    input_.unmark();
    file_.emplace(input_, table_, told_already_);
  }

  // What a program has added to the file since the survey is left out.
  ReadStatus decode(EventBlock& events, std::uint64_t until) override {
    for (bool wants_more = true; wants_more; ++place_) {
      if (place_ == event_count_ || !file_->next()) {
        return ReadStatus::ended;
      }
      if (const std::optional<SpanPhase> phase = usable_phase(*file_, told_already_)) {
        add_event(*phase, events);
      }
      wants_more = input_.offset() < until;
    }
    return ReadStatus::ready;
  }

 private:
  // The hash of each one's name, and its fields.
  using Begun = std::vector<std::pair<std::uint64_t, records::Schema::Kind>>;

  std::uint64_t hash_of_name() const {
    return event_.name().empty() ? 0 : std::hash<std::string_view>()(event_.name());
  }

  records::RecordType type_of(SpanPhase phase) {
    const EventType::Role role = role_of(phase);
    key_.assign(1, static_cast<char>(role));
    key_.append(event_.category()).append(1, '\0').append(event_.name());
    const auto [entry, is_new] = types_.try_emplace(key_);
    if (is_new) {
      entry->second = schema_.add_type(
          contents, role, {"span", std::string(event_.category()), std::string(event_.name()), ""});
    }
    return entry->second;
  }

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

  // The phase of the event at hand, unless it fires no probe.
  std::optional<SpanPhase> usable_phase(const TraceFile& file, TraceReport& report) const {
    const std::optional<SpanPhase> phase = event_.phase();
    std::string_view cause;
    if (event_.letter() == 0) {
      cause = event_.is_empty() ? "" : "an event without a phase";
    } else if (phase && !event_.time()) {
      cause = "an event without a number for `ts`";
    } else if (phase == SpanPhase::complete && event_.has_duration() && !event_.duration()) {
      cause = "an event without a number for `dur`";
    } else {
      return phase;
    }
    if (!cause.empty()) {
      report.add_loss(Loss::records_damaged, input_.name(), file.place().text(), cause);
    }
    return std::nullopt;
  }

  // Returns the file's tie to the calendar.
  std::optional<std::int64_t> survey(TraceReport& report) {
    TraceFile file(input_, table_, report);
    // By track. An end event has no need of a name, so its arguments go with its begin event's.
    std::map<std::uint32_t, Begun> begun;
    std::map<std::int32_t, std::string> process_names;
    unmapped_ = 0;
    for (event_count_ = 0; file.next(); ++event_count_) {
      if (const std::optional<SpanPhase> phase = usable_phase(file, report)) {
        earliest_ = std::min(*event_.time(), earliest_);
        schema_.note(kind_of_fields(*phase, begun[find_track()]), file.place());
      } else if (event_.letter() == 'M') {
        take_metadata(process_names);
      } else if (event_.letter() != 0 && !event_.phase()) {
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
    schema_.publish();
    return file.calendar_origin();
  }

  records::Schema::Kind kind_of_fields(SpanPhase phase, Begun& begun) {
    if (phase != SpanPhase::end) {
      const records::Schema::Kind kind = type_of(phase).kind;
      if (phase == SpanPhase::begin) {
        begun.emplace_back(hash_of_name(), kind);
      }
      return kind;
    }
    if (begun.empty()) {
      return event_.name().empty() ? records::Schema::shared_kind : type_of(phase).kind;
    }
    constexpr std::ptrdiff_t max_search = 64;
    const auto last = begun.rbegin() + std::min(std::ssize(begun), max_search);
    auto own = std::ranges::find(begun.rbegin(), last, hash_of_name(), &Begun::value_type::first);
    own = own == last ? begun.rbegin() : own;
    const records::Schema::Kind kind = own->second;
    begun.erase(std::next(own).base());
    return kind;
  }

  void set_clock(std::optional<std::int64_t> calendar_origin) {
    shift_ = -std::min<std::int64_t>(earliest_, 0);
    if (shift_ > 0) {
      contents.notice(report_,
                      Notice::remark("negative-times",
                                     "it has negative times, so all are later by {} ns", shift_));
    }
    if (!contents.types.empty() && earliest_ >= records::earliest_calendar_time) {
      contents.info.wall_clock_offset = 0;
    } else if (calendar_origin) {
      contents.info.wall_clock_offset = *calendar_origin - shift_;
    }
  }

  void add_event(SpanPhase phase, EventBlock& events) {
    const auto time = static_cast<Time>(*event_.time() + shift_);
    const std::int64_t duration =
        phase == SpanPhase::complete ? event_.duration().value_or(-1) : -1;
    const records::RecordType type =
        phase == SpanPhase::end ? records::RecordType() : type_of(phase);
    const SpanStep step = {duration < 0 ? SpanStep::endless : duration, place_, hash_of_name(),
                           find_track(), phase};
    events.observe(time);
    events.observe(time + std::max<std::int64_t>(duration, 0));
    // Of slices that begin together, the longer is the outer. All else keeps the file's order.
    const std::uint64_t rank = duration < 0 ? place_ : SpanStep::endless - duration;
    events.add({.time = time, .number = type.number, .kind = span_stepped, .rank = rank},
               step.words());
    if (!event_.id().empty()) {
      events.add_part({text_part, event_.id()});
    }
    columns_->add(table_, type, file_->place(), events);
    if (step.is_async()) {
      events.add_part({name_part, event_.async_tree()});
    }
    if (phase == SpanPhase::end || phase == SpanPhase::async_end) {
      columns_->add_supplement(table_, file_->place(), events);
    }
  }

  TraceReport& report_;
  // Damage is told by the first reading only.
  TraceReport told_already_;
  Input input_;
  records::FieldTable table_;
  TraceEvent event_;
  records::Schema schema_;
  // By role, category and name together.
  boost::unordered_flat_map<std::string, records::RecordType, TextHash> types_;
  std::string key_;
  records::TaskNumbers numbers_;
  // By pid and tid.
  boost::unordered_flat_map<std::pair<std::int32_t, std::int32_t>, std::uint32_t> tracks_;
  std::uint64_t event_count_ = 0;
  std::uint64_t unmapped_ = 0;
  std::int64_t earliest_ = std::numeric_limits<std::int64_t>::max();
  std::int64_t shift_ = 0;
  std::optional<records::FieldColumns> columns_;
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
