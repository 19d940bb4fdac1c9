#include "runtime/trace/formats/chrome_json/chrome_json_format.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/probe.h"
#include "runtime/base/error.h"
#include "runtime/base/input/input.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/formats/chrome_json/event_index.h"
#include "runtime/trace/formats/chrome_json/outlines_ahead.h"
#include "runtime/trace/formats/chrome_json/trace_event.h"
#include "runtime/trace/formats/chrome_json/trace_file.h"
#include "runtime/trace/formats/chrome_json/trace_profiles.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/json_parser.h"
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
// to the calendar often come last. So the whole file is read when it is opened, for its probes and
// names, and that makes an index of its events. By that, only some are parsed again: for their
// arguments once the script names one, and for whatever else the index lacks once the plan is
// known.
namespace dtq::chrome {
namespace {

class ChromeReader final : public Reader, public EventDecoder {
 public:
  ChromeReader(Input input, const SourceContext& context)
      : report_(context.report),
        input_(std::move(input)),
        event_(table_),
        writer_(contents, table_, context) {
    contents.name = input_.name();
    contents.info = {.format = "Chrome JSON trace", .has_timestamps = true};
    contents.has_unpaired_spans = true;
    input_.mark();
    set_clock(survey(or_defaults(context.read_options).jobs));
    if (!or_defaults(context.read_options).field_rules.empty()) {
      survey_arguments(true);
    }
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
    if (pattern == ProbeName()) {
      survey_arguments(true);
    }
    writer_.discover(pattern);
    if (pattern == ProbeName() && unmapped_ > 0) {
      contents.notice(report_, Notice::remark("phases-unread",
                                              "{} of other phases, such as objects, fired no probe",
                                              counted(unmapped_, "event")));
    }
    return false;
  }

  void discover_field(std::string_view path) override {
    // The message about a field that is lacking lists those that there are.
    if (path.starts_with("args->") || (path.starts_with("args") && !writer_.is_known(path))) {
      survey_arguments(false);
    }
    writer_.discover_field(path, [&] {
      have_arguments_.clear();
      survey_arguments(false);
    });
  }

  void start(const CapturePlan& plan) override {
    if (plan.open_column) {
      survey_arguments(true);
    }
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
    choose_tracks(plan);
    index_.rewind();
    input_.rewind();
    input_.unmark();
  }

  // What a program has added to the file since the survey is left out.
  ReadStatus decode(EventBlock& events, std::uint64_t /*until*/) override {
    constexpr int events_at_once = 2048;
    if (!contents.types.empty()) {
      events.observe(static_cast<Time>(earliest_ + shift_));
      events.observe(static_cast<Time>(latest_ + shift_));
    }
    for (int count = 0; count < events_at_once; ++count) {
      const Entry* entry = index_.next();
      if (entry == nullptr) {
        return profiles_ && profiles_->add_samples(events) ? ReadStatus::ready : ReadStatus::ended;
      }
      add(*entry, events);
    }
    return ReadStatus::ready;
  }

 private:
  using Entry = EventIndex::Entry;

  static std::uint64_t pair_of(std::uint32_t first, std::uint32_t second) {
    return (std::uint64_t{first} << 32) | second;
  }

  // The place of a thread in Contents::tracks.
  std::uint32_t find_track(const records::Value& process, const records::Value& thread) {
    const std::int32_t pid = process.text.empty() ? 0 : numbers_.number(process);
    const std::int32_t tid = thread.text.empty() ? pid : numbers_.number(thread);
    const auto [entry, is_new] = tracks_.try_emplace(pair_of(pid, tid), contents.tracks.size());
    if (is_new) {
      contents.tracks.push_back(
          {pid, tid, std::string(numbers_.label(pid)), std::string(numbers_.label(tid))});
    }
    return entry->second;
  }

  std::uint32_t find_track() { return find_track(event_.pid(), event_.tid()); }

  // Metadata can come anywhere in the file, and holds for all of it.
  void take_metadata(std::string_view text, std::map<std::int32_t, std::string>& process_names) {
    Contents::Track& track = contents.tracks[find_track()];
    metadata_.parser.parse(text);
    const std::string_view name = metadata_.event.given_name();
    if (event_.name() == "process_name") {
      process_names[track.pid] = name;
    } else if (event_.name() == "thread_name") {
      track.thread = name.empty() ? numbers_.label(track.tid) : name;
    }
  }

  // As TraceEvent::step(), but it reports the damage.
  std::optional<trace_events::Step> usable_step(std::string_view text,
                                                const records::Place& place) {
    std::string_view damage;
    const std::optional<trace_events::Step> step = event_.step(text, damage);
    if (!damage.empty()) {
      report_.add_loss(Loss::records_damaged, input_.name(), place.text(), damage);
    }
    return step;
  }

  void note_time(std::int64_t time) {
    earliest_ = std::min(time, earliest_);
    latest_ = std::max(time, latest_);
  }

  void index(const Outline& event) {
    const std::uint32_t track = find_track(event.pid, event.tid);
    const std::optional<std::uint32_t> type = writer_.meet(
        {.phase = event.phase, .category = event.category, .name = event.name, .track = track},
        event.has_flow);
    note_time(event.time);
    if (type && !is_flow(event.phase)) {
      types_on_tracks_.insert(pair_of(*type, track));
    }
    index_.add({event.kind, event.offset, event.length, type, track, event.time, event.duration});
  }

  // Makes the event the table's record, and gives its text. The first reading has not looked into
  // arguments, so damage may show only now.
  std::optional<std::string_view> parse_again(const Entry& entry) {
    if (!input_.skip(entry.offset - input_.offset()) || !input_.fill(entry.length)) {
      if (!input_.was_stopped()) {
        throw Error(fmt::format("{} became shorter while it was being read", input_.name()));
      }
      return std::nullopt;
    }
    const std::string_view text = input_.window().substr(0, entry.length);
    if (parser_.parse(text)) {
      return text;
    }
    if (damaged_.insert(entry.offset).second) {
      report_.add_loss(Loss::records_damaged, input_.name(), place_of(entry).text(),
                       "not a JSON object");
    }
    return std::nullopt;
  }

  static records::Place place_of(const Entry& entry) { return {"byte", entry.offset}; }

  // Learns the fields of every type, or of those that the script has named.
  void survey_arguments(bool is_all) {
    have_arguments_.resize(span_types_ + 1);
    std::vector<bool> are_due(have_arguments_.size());
    for (std::uint32_t type = 0; type < are_due.size(); ++type) {
      const bool is_needed = is_all || type == span_types_ || writer_.is_named(type);
      are_due[type] = is_needed && !have_arguments_[type];
      have_arguments_[type] = have_arguments_[type] || is_needed;
    }
    if (std::ranges::count(are_due, true) == 0) {
      return;
    }
    std::vector<records::FieldId> all(table_.size());
    std::iota(all.begin(), all.end(), 0);
    table_.want_only(all);
    input_.rewind();
    index_.rewind();
    while (const Entry* entry = index_.next()) {
      if (entry->kind != Entry::Kind::profile_piece && are_due[entry->type.value_or(span_types_)] &&
          parse_again(*entry)) {
        writer_.note_fields(entry->type, place_of(*entry));
      }
    }
    writer_.end_survey();
  }

  // The slices of a thread bear on the `self->` variables of its others, and all on the serials and
  // the flows. Those of any other thread need only be counted.
  void choose_tracks(const CapturePlan& plan) {
    are_tracks_used_.assign(contents.tracks.size(), 0);
    for (const std::uint64_t pair : types_on_tracks_) {
      are_tracks_used_[pair & 0xffff'ffff] |= contents.types[pair >> 32].want.is_used ? 1 : 0;
    }
    if (contents.wants_flows || profiles_ || plan.integer_column("args[0]->serial") ||
        std::ranges::count(are_tracks_used_, 1) == 0) {
      std::ranges::fill(are_tracks_used_, 1);
    }
    for (std::uint32_t type = 0; type < span_types_; ++type) {
      are_fields_read_.push_back(writer_.reads_fields(type) ? 1 : 0);
    }
  }

  void survey_event(std::string_view text, const records::Place& place,
                    std::map<std::int32_t, std::string>& process_names) {
    const bool is_piece = event_.piece_kind(text).has_value();
    has_profiles_ |= is_piece;
    if (const std::optional<trace_events::Step> step = usable_step(text, place)) {
      Outline outline = event_.outline(*step, text, place.number);
      outline.kind = is_piece ? Entry::Kind::other : outline.kind;
      index(outline);
    } else if (is_piece) {
      note_time(*event_.time());
      find_track();
      index_.add(
          {Entry::Kind::profile_piece, place.number, static_cast<std::uint32_t>(text.size())});
    } else if (event_.letter() == 'M') {
      take_metadata(text, process_names);
    } else if (event_.letter() != 0 && is_other_phase()) {
      ++unmapped_;
    }
  }

  // Returns the file's tie to the calendar.
  std::optional<std::int64_t> survey(std::size_t jobs) {
    table_.want_only(event_.fields());
    TraceFile file(input_, table_, report_);
    std::map<std::int32_t, std::string> process_names;
    for (OutlinesAhead ahead(input_, jobs); file.find_event();) {
      if (const Outline* outline = ahead.take()) {
        index(*outline);
      } else if (file.read_event()) {
        survey_event(file.text(), file.place(), process_names);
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
    span_types_ = static_cast<std::uint32_t>(contents.types.size());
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

  void add(const Entry& entry, EventBlock& events) {
    if ((entry.kind == Entry::Kind::plain_flow && !contents.wants_flows) ||
        (entry.kind == Entry::Kind::profile_piece && !profiles_) ||
        (!damaged_.empty() && damaged_.contains(entry.offset))) {
      return;
    }
    if (entry.kind == Entry::Kind::plain_slice && are_tracks_used_[entry.track] == 0) {
      events.skipped_types.add(*entry.type);
    } else if (entry.kind == Entry::Kind::plain_slice && are_fields_read_[*entry.type] == 0) {
      writer_.add({.phase = SpanPhase::complete,
                   .track = entry.track,
                   .time = static_cast<Time>(entry.time + shift_),
                   .duration = entry.duration,
                   .type = entry.type},
                  place_of(entry), events);
    } else if (const std::optional<std::string_view> text = parse_again(entry)) {
      add_event(*text, place_of(entry), events);
    }
  }

  void add_event(std::string_view text, const records::Place& place, EventBlock& events) {
    if (const auto kind = profiles_ ? event_.piece_kind(text) : std::nullopt) {
      profiles_->add(event_.id(),
                     {*kind, *event_.time(), find_track(), place.number, std::string(text)});
    }
    std::optional<trace_events::Step> step = usable_step(text, place);
    if (!step) {
      return;
    }
    step->track = find_track();
    step->time += static_cast<Time>(shift_);
    step->id = event_.id();
    if (step->phase == SpanPhase::async_begin || step->phase == SpanPhase::async_end ||
        is_flow(step->phase)) {
      event_.name_tree(tree_);
      step->tree = tree_;
      step->binds_next = event_.binds_next();
    }
    writer_.add(*step, place, events);
  }

  TraceReport& report_;
  Input input_;
  records::FieldTable table_;
  TraceEvent event_;
  trace_events::SpanWriter writer_;
  records::JsonParser parser_{table_};
  // The names that metadata gives are among its arguments.
  struct {
    records::FieldTable table;
    TraceEvent event{table};
    records::JsonParser parser{table};
  } metadata_;
  EventIndex index_;
  // The offsets of the events that a later reading could not parse.
  std::set<std::uint64_t> damaged_;
  // The types that are not those of a profile's samples.
  std::uint32_t span_types_ = 0;
  // By type, and then for ends that have none: whether the fields have been learnt.
  std::vector<bool> have_arguments_;
  boost::unordered_flat_set<std::uint64_t> types_on_tracks_;
  // From start() on: by track, and by type.
  std::vector<std::uint8_t> are_tracks_used_;
  std::vector<std::uint8_t> are_fields_read_;
  bool has_profiles_ = false;
  // From start() on, only if the script has a use for them.
  std::optional<TraceProfiles> profiles_;
  // What the step at hand refers to.
  std::string tree_;
  records::TaskNumbers numbers_;
  // By pid and tid.
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> tracks_;
  std::uint64_t unmapped_ = 0;
  std::int64_t earliest_ = std::numeric_limits<std::int64_t>::max();
  std::int64_t latest_ = std::numeric_limits<std::int64_t>::min();
  std::int64_t shift_ = 0;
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
