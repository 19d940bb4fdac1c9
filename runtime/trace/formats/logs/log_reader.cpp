#include "runtime/trace/formats/logs/log_reader.h"

#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"
#include "runtime/base/glob.h"
#include "runtime/base/input/line_reader.h"
#include "runtime/base/input/patience.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/logs/event_names.h"
#include "runtime/trace/formats/logs/layout.h"
#include "runtime/trace/formats/logs/log_clock.h"
#include "runtime/trace/formats/logs/log_decoder.h"
#include "runtime/trace/formats/records/schema.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/probe_filter.h"

// A log has no list of its events and fields. So its first megabyte is surveyed before the script
// is compiled, and the survey goes on only as far as it takes to find what the script names.
//
// A field of whole numbers may have a fraction further on. If the run can start over until the last
// record is decoded, dtq takes that risk. Otherwise it first searches the file for one.
namespace dtq::logs {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t least_surveyed = 1 << 20;

// Whether a description may be meant for a log's events.
bool concerns_events(const ProbeName& pattern) {
  const bool is_clock = pattern.name.starts_with("tick-") || pattern.name.starts_with("profile-");
  const bool is_own = pattern.name == "BEGIN" || pattern.name == "END" || pattern.name == "ERROR";
  const Probe any_event = {.name = {"event", "", "", ""}};
  return !(pattern.provider.empty() && (is_clock || is_own)) &&
         Enabling{{pattern.provider, pattern.module, pattern.function, ""}}.matches(any_event);
}

Input marked(Input input) {
  input.mark();
  return input;
}

class LogReader final : public Reader {
 public:
  LogReader(Input input, const ReaderFactory& make_reader, LogNames names, ReadOptions options,
            const SourceContext& context)
      : report_(context.report),
        options_(std::move(options)),
        input_(marked(std::move(input))),
        make_reader_(make_reader),
        layout_(input_, *make_reader(input_, table_, unheard_), table_, options_),
        clock_(layout_.clock()),
        schema_(context.catalogue, table_, options_, base_signature()),
        names_(contents, schema_, names.event) {
    contents.name = input_.name();
    contents.info = {.format = std::string(names.format), .has_timestamps = clock_.has_times()};
    if (clock_.has_calendar()) {
      contents.info.wall_clock_offset = 0;
    }
    contents.arrival = clock_.has_order() ? Arrival::unsorted : Arrival::as_read;
    contents.patience = 500ms;
    contents.has_named_threads = true;
    input_.rewind();
    surveyor_ = make_reader_(input_, table_, unheard_);
    survey_until([&] { return input_.offset() >= least_surveyed; }, Patience(250ms));
    refuse_if_nothing_fits();
    schema_.publish();
  }

  EventDecoder& decoder() override { return *decoder_; }
  const Input* stream() override { return input_.is_stream() ? &input_ : nullptr; }

  std::string advice(std::string_view missing) const override {
    if (missing == "timestamp") {
      return clock_.advice();
    }
    if (missing == "walltimestamp") {
      return clock_.lacks_year()
                 ? "its dates have no year; give that of the first, as in `--year 2024`"
                 : "its times would have to be dates, or counted from 1970";
    }
    if (is_surveyed_ && surveyed_until_ == 0) {
      return unheard_.losses().empty()
                 ? "it holds no events"
                 : fmt::format("it holds no events; {}: {}", unheard_.losses()[0].first_place,
                               unheard_.losses()[0].cause);
    }
    if (missing == "cpu") {
      return "give the column that holds it with --cpu-column";
    }
    return missing == "event" || missing.starts_with("args")
               ? ""
               : "a log has only event::: probes, with its columns as args->NAME";
  }

  bool discover(const ProbeName& pattern) override {
    if (!concerns_events(pattern)) {
      return false;
    }
    const bool is_found = names_.watch(pattern);
    if (pattern == ProbeName()) {
      survey_all();
    } else if (!is_found) {
      find_event(pattern);
    }
    schema_.publish();
    has_compiler_seen_all_ = is_surveyed_;
    return !is_surveyed_;
  }

  void discover_field(std::string_view path) override {
    const std::optional<std::string> table_path = schema_.table_path(path);
    if (!table_path) {
      return;
    }
    schema_.close();
    if (!schema_.is_known(path)) {
      seek_field(path, *table_path);
    }
    if (!input_.is_stream() && schema_.is_disputed(path)) {
      survey_until([] { return false; });
    }
    if (const auto field = schema_.presumed_integer(path);
        field && !is_surveyed_ && !input_.is_stream() &&
        presumed_.try_emplace(*field, path).second && !options_.can_start_over) {
      search_fractions({{*field, std::string(path)}});
    }
    schema_.settle(path, !has_compiler_seen_all_);
  }

  void start(const CapturePlan& plan) override {
    // Events that are sorted fire only when the last has been decoded.
    const bool is_sorted =
        clock_.has_order() && (plan.order != EventOrder::any || plan.reads_timestamp);
    const bool can_start_over = options_.can_start_over && (is_sorted || !plan.acts_before_end);
    if (options_.can_start_over && !can_start_over && !presumed_.empty()) {
      search_fractions(presumed_);
    }
    surveyor_.reset();
    schema_.close();
    input_.rewind();
    input_.unmark();
    LogDecoder::Survey survey = {make_reader_,
                                 table_,
                                 layout_,
                                 layout_.clock(),
                                 names_,
                                 {schema_, plan, report_, input_.name()},
                                 is_surveyed_ ? surveyed_until_ : ~std::uint64_t{0}};
    if (can_start_over) {
      survey.columns.allow_starting_over();
    }
    decoder_.emplace(input_, std::move(survey), plan, report_);
    if (layout_.has(Role::time) && !clock_.has_order() && surveyed_until_ > 0) {
      contents.notice(report_,
                      Notice::remark("file-order", "events fire in the order of the file, since {}",
                                     clock_.advice()));
    }
  }

  void explain(ProbeFilter& /*filter*/, bool /*has_ended*/) override { decoder_->explain(); }

 private:
  // Fields, with their paths in the script.
  using Paths = std::map<records::FieldId, std::string>;

  void refuse_if_nothing_fits() const {
    const bool is_named = !options_.format.empty() || !options_.pattern.empty();
    for (const TraceReport::Entry& loss : unheard_.losses()) {
      if (is_named && surveyed_until_ == 0 && loss.kind == Loss::records_damaged) {
        throw Error(fmt::format("no line of {} can be read; {}: {}", input_.name(),
                                loss.first_place, loss.cause));
      }
    }
  }

  Signature base_signature() const {
    return layout_.has(Role::cpu) ? Signature{.fields = {{"cpu"}}} : Signature();
  }

  // A record that will be skipped, such as a row of units or totals, says nothing about types.
  std::optional<records::Schema::Kind> kind_of_record() {
    layout_.adopt_new_fields();
    const records::Value time = layout_[Role::time];
    if (time && !clock_.read(time, layout_.date())) {
      return std::nullopt;
    }
    return names_.find(table_, layout_[Role::name].text).kind;
  }

  void survey_record() {
    surveyed_until_ = input_.offset();
    if (const std::optional<records::Schema::Kind> kind = kind_of_record()) {
      schema_.note(*kind, surveyor_->place());
    }
  }

  void rewind_surveyor() {
    input_.rewind();
    surveyor_ = make_reader_(input_, table_, unheard_);
  }

  // Goes through a whole file for these fields alone, and leaves the survey where it was.
  void search_fractions(const Paths& paths) {
    std::vector<records::FieldId> wanted = layout_.fields(false);
    std::ranges::transform(paths, std::back_inserter(wanted), &Paths::value_type::first);
    table_.want_only(wanted);
    rewind_surveyor();
    while (surveyor_->next() != ReadStatus::ended) {
      for (const auto& [field, path] : paths) {
        if (is_fraction(table_[field], options_.decimal_mark)) {
          note_fraction(field, path);
        }
      }
    }
    wanted.resize(table_.size());
    std::iota(wanted.begin(), wanted.end(), 0);
    table_.want_only(wanted);
    rewind_surveyor();
    while (input_.offset() < surveyed_until_ && surveyor_->next() != ReadStatus::ended) {
    }
  }

  void note_fraction(records::FieldId field, std::string_view path) {
    const std::optional<records::Schema::Kind> kind = kind_of_record();
    if (!kind || !schema_.awaits_fraction(*kind, field, path)) {
      return;
    }
    if (options_.can_start_over) {
      records::start_over(input_.name(), surveyor_->place(), path, table_[field]);
    }
    schema_.note(*kind, surveyor_->place());
  }

  // With `patience`, gives up on a pipe that is being written as things happen.
  template <typename Condition>
  void survey_until(Condition is_enough, std::optional<Patience> patience = {}) {
    while (!is_surveyed_) {
      const ReadStatus status = surveyor_->next();
      is_surveyed_ = status == ReadStatus::ended;
      if (status == ReadStatus::ready) {
        survey_record();
        if (is_enough()) {
          return;
        }
      } else if (!is_surveyed_ && patience && surveyed_until_ > 0 && !patience->wait(input_)) {
        return;
      }
    }
  }

  void survey_all() {
    survey_until([] { return false; });
    table_.report(input_.name(), report_);
    // A recording, a dump or a summary would otherwise just lack them.
    if ((clock_.has_order() && !clock_.has_times()) || clock_.has_suggestion()) {
      contents.notice(
          report_,
          Notice::remark("no-timestamps", "events have no timestamps, since {}", clock_.advice()));
    }
  }

  // A live pipe's other events should not have to wait for a rare one, whose name says all there is
  // to know about its probe.
  void find_event(const ProbeName& pattern) {
    const auto is_found = [&] { return names_.has_match(); };
    if (!is_literal(pattern.name)) {
      survey_until(is_found);
      return;
    }
    survey_until(is_found, Patience(1s));
    if (!is_surveyed_) {
      names_[pattern.name];
    }
  }

  void seek_field(std::string_view path, const std::string& table_path) {
    table_.seek(table_path);
    // The field may be among those that were left out for their number.
    if (table_.has_omissions()) {
      rewind_surveyor();
      surveyed_until_ = 0;
      is_surveyed_ = false;
    }
    survey_until([&] { return schema_.has_news() && schema_.is_known(path); });
    // One value says little about a type.
    const std::uint64_t end = input_.offset() + least_surveyed;
    survey_until([&] { return input_.offset() >= end; }, Patience(0s));
  }

  TraceReport& report_;
  ReadOptions options_;
  Input input_;
  ReaderFactory make_reader_;
  records::FieldTable table_;
  // Damage is told by the last reading only.
  TraceReport unheard_;
  Layout layout_;
  LogClock clock_;
  records::Schema schema_;
  EventNames names_;

  std::unique_ptr<RecordReader> surveyor_;
  // The end of the last record that it has read.
  std::uint64_t surveyed_until_ = 0;
  bool is_surveyed_ = false;
  // Whether every name was in the catalogue when the script's descriptions were matched.
  bool has_compiler_seen_all_ = false;
  // The script's fields that had only whole numbers as far as the survey went.
  Paths presumed_;
  std::optional<LogDecoder> decoder_;
};

}  // namespace

void RecordReader::report_long_line() {
  report_loss(Loss::records_damaged,
              fmt::format("a line of over {} MiB", LineReader::max_length >> 20));
}

std::unique_ptr<Reader> open_log(Input input, const ReaderFactory& make_reader, LogNames names,
                                 const ReadOptions& options, const SourceContext& context) {
  return std::make_unique<LogReader>(std::move(input), make_reader, names, options, context);
}

}  // namespace dtq::logs
