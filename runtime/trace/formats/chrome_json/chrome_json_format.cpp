// Chrome's Trace Event Format. Its events come in any order, and the names of threads and the tie
// to the calendar often come last. So the file is read twice: when it is opened, for its probes,
// fields and names, and when the plan is known, into a sorter.
#include "runtime/trace/formats/chrome_json/chrome_json_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/ordering/spilling_sorter.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/formats/chrome_json/pairing.h"
#include "runtime/trace/formats/chrome_json/span_kinds.h"
#include "runtime/trace/formats/chrome_json/timeline.h"
#include "runtime/trace/formats/chrome_json/trace_file.h"

namespace dtq::chrome {
namespace {

// 2001-09-09. No clock that counts from a start of its own gets this far.
constexpr std::int64_t earliest_calendar_time = 1'000'000'000'000'000'000;

bool fires_probe(Phase phase) {
  return phase != Phase::metadata && phase != Phase::other;
}

class ChromeSource final : public Source {
 public:
  ChromeSource(Input input, const SourceContext& context)
      : context_(context),
        input_(std::move(input)),
        event_(table_),
        schema_(context.catalogue, table_, or_defaults(context.read_options),
                SpanProvider::signature(), std::string(TraceEvent::arguments)),
        kinds_(context.catalogue, schema_),
        unpaired_(or_defaults(context.read_options).sort_memory),
        sorter_(or_defaults(context.read_options).sort_memory) {
    input_.mark();
    set_clock(survey(context.report));
  }

  const TraceInfo& info() const override { return info_; }

  std::string advice(std::string_view missing) const override {
    if (missing == "walltimestamp") {
      return "its times count from a start that it does not give";
    }
    return missing == "span" || missing.starts_with("args")
               ? ""
               : "such a trace has only span::: probes, with their arguments as args->NAME";
  }

  bool discover(const ProbeName& pattern) override {
    kinds_.mark_named(pattern);
    if (pattern == ProbeName()) {
      table_.report(input_.name(), context_.report);
      if (unmapped_ > 0) {
        context_.report.add_notice(
            Notice::remark("phases-unread", "{}: {} of other phases, such as flows, fired no probe",
                           input_.name(), counted(unmapped_, "event")));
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
      TraceReport told_already;
      table_.seek(*table_path);
      input_.rewind();
      survey(told_already);
    }
    schema_.settle(path, false);
  }

  void start(ProbeFilter& filter) override {
    columns_.emplace(schema_, filter, context_.report, input_.name());
    timeline_.emplace(tracks_, *columns_, filter, context_.strings);
    std::vector<records::FieldId> fields = columns_->fields();
    std::ranges::copy(event_.fields(), std::back_inserter(fields));
    table_.want_only(fields);
    if (filter.plan().reads_ids) {
      tracks_.numbers().report(input_.name(), context_.report);
    }
  }

  bool read(Batch& batch) override {
    if (!std::exchange(is_sorted_, true)) {
      sort_events();
      next_ = sorter_.take();
      batch.origin = next_ ? std::optional(next_->key.time) : std::nullopt;
    }
    while (!batch.is_full()) {
      const Time end = timeline_->next_end();
      if (!next_ && end == never) {
        timeline_->report(input_.name(), context_.report);
        return false;
      }
      if (!next_ || end <= next_->key.time) {
        batch.watermark = end;
        timeline_->fire_next_end(batch);
      } else {
        batch.watermark = next_->key.time;
        timeline_->fire(batch.watermark, Step::unpack(next_->bytes), batch);
        next_ = sorter_.take();
      }
    }
    return true;
  }

 private:
  // The hash of each one's name, and its fields.
  using Begun = std::vector<std::pair<std::uint64_t, records::Schema::Kind>>;

  std::uint64_t hash_of_name() const {
    return event_.name().empty() ? 0 : std::hash<std::string_view>()(event_.name());
  }

  // The phase of the event at hand, unless it is of no use.
  std::optional<Phase> usable_phase(const TraceFile& file, TraceReport& report) const {
    const std::optional<Phase> phase = event_.phase();
    std::string_view cause;
    if (!phase) {
      cause = event_.is_empty() ? "" : "an event without a phase";
    } else if (fires_probe(*phase) && !event_.time()) {
      cause = "an event without a number for `ts`";
    } else if (phase == Phase::complete && event_.has_duration() && !event_.duration()) {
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
    std::map<TrackId, Begun> begun;
    unmapped_ = 0;
    for (event_count_ = 0; file.next(); ++event_count_) {
      const std::optional<Phase> phase = usable_phase(file, report);
      if (phase == Phase::metadata) {
        tracks_.apply_metadata(event_);
      } else if (phase == Phase::other) {
        ++unmapped_;
      } else if (phase) {
        earliest_ = std::min(*event_.time(), earliest_.value_or(*event_.time()));
        schema_.note(kind_of_fields(*phase, begun[tracks_.find(event_)]), file.place());
      }
    }
    if (!file.has_event_list() && !input_.was_stopped()) {
      throw Error(fmt::format("{} has no `traceEvents`", input_.name()));
    }
    schema_.publish();
    return file.calendar_origin();
  }

  records::Schema::Kind kind_of_fields(Phase phase, Begun& begun) {
    if (phase != Phase::end) {
      const records::Schema::Kind kind = kinds_.find(event_, phase).fields;
      if (phase == Phase::begin) {
        begun.emplace_back(hash_of_name(), kind);
      }
      return kind;
    }
    if (begun.empty()) {
      return event_.name().empty() ? records::Schema::shared_kind
                                   : kinds_.find(event_, phase).fields;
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
    shift_ = -std::min<std::int64_t>(earliest_.value_or(0), 0);
    if (shift_ > 0) {
      context_.report.add_notice(
          Notice::remark("negative-times", "{}: it has negative times, so all are later by {} ns",
                         input_.name(), shift_));
    }
    if (earliest_ >= earliest_calendar_time) {
      info_.wall_clock_offset = 0;
    } else if (calendar_origin) {
      info_.wall_clock_offset = *calendar_origin - shift_;
    }
  }

  // What a program has added to the file since the survey is left out.
  void sort_events() {
    TraceReport told_already;
    input_.rewind();
    input_.unmark();
    TraceFile file(input_, table_, told_already);
    for (std::uint64_t count = 0; count < event_count_ && file.next(); ++count) {
      const std::optional<Phase> phase = usable_phase(file, told_already);
      if (phase && fires_probe(*phase)) {
        add_event(*phase, count, file.place());
      }
    }
    pair_events(unpaired_, sorter_);
  }

  void add_event(Phase phase, std::uint64_t count, const records::Place& place) {
    const std::int64_t duration = phase == Phase::complete ? event_.duration().value_or(-1) : -1;
    const Step::Head head = {duration < 0 ? never : duration,
                             count,
                             hash_of_name(),
                             phase == Phase::end ? SpanKind() : kinds_.find(event_, phase),
                             tracks_.find(event_),
                             phase};
    const bool is_async = phase == Phase::async_begin || phase == Phase::async_end;
    const std::string tree = is_async ? event_.async_tree() : "";
    pack_values(head, place);
    packed_.clear();
    Step{head, event_.id(), tree, values_.bytes(), closing_values_.bytes()}.pack(packed_);
    // Of slices that begin together, the longer is the outer. All else keeps the file's order.
    (is_async || phase == Phase::begin || phase == Phase::end ? unpaired_ : sorter_)
        .add({static_cast<Time>(*event_.time() + shift_),
              head.duration == never ? count : never - head.duration},
             packed_.bytes());
  }

  void pack_values(const Step::Head& head, const records::Place& place) {
    const auto pack_for = [&](ProbeId probe, ByteBuffer& out) {
      columns_->pack(table_, columns_->select(probe, head.kind.fields), place, out);
    };
    values_.clear();
    closing_values_.clear();
    if (head.phase != Phase::end) {
      pack_for(head.phase == Phase::async_end ? head.kind.closing : head.kind.opening, values_);
    }
    if (head.phase == Phase::end || head.phase == Phase::async_end) {
      columns_->pack_supplement(table_, place, closing_values_);
    } else if (head.kind.closing != head.kind.opening) {
      pack_for(head.kind.closing, closing_values_);
    }
  }

  SourceContext context_;
  Input input_;
  TraceInfo info_ = {.format = "Chrome JSON trace", .has_timestamps = true};
  records::FieldTable table_;
  TraceEvent event_;
  records::Schema schema_;
  SpanKinds kinds_;
  Tracks tracks_;
  std::uint64_t event_count_ = 0;
  std::uint64_t unmapped_ = 0;
  std::optional<std::int64_t> earliest_;
  std::int64_t shift_ = 0;

  std::optional<records::FieldColumns> columns_;
  std::optional<Timeline> timeline_;
  SpillingSorter unpaired_;
  SpillingSorter sorter_;
  bool is_sorted_ = false;
  std::optional<SpillingSorter::Event> next_;
  ByteBuffer values_;
  ByteBuffer closing_values_;
  ByteBuffer packed_;
};

std::unique_ptr<Source> open(Input input, const SourceContext& context) {
  return std::make_unique<ChromeSource>(std::move(input), context);
}

}  // namespace
}  // namespace dtq::chrome

namespace dtq {

Format chrome_json_format() {
  return {"Chrome JSON", chrome::is_trace_file, chrome::open};
}

}  // namespace dtq
