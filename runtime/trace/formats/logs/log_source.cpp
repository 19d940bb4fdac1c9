// A log has no list of its events and fields. So its first megabyte is surveyed before the script
// is compiled, and the survey goes on only as far as it takes to find what the script names.
#include "runtime/trace/formats/logs/log_source.h"

#include <fmt/core.h>

#include <utility>

#include "runtime/base/glob.h"
#include "runtime/base/input/patience.h"
#include "runtime/base/threads/job_count.h"
#include "runtime/trace/formats/logs/log_rows.h"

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

class LogSource final : public Source {
 public:
  LogSource(Input input, const ReaderFactory& make_reader, std::string format, ReadOptions options,
            const SourceContext& context)
      : context_(context),
        options_(std::move(options)),
        input_(marked(std::move(input))),
        make_reader_(make_reader),
        layout_(input_, *make_reader(input_, table_, unheard_), table_, options_),
        clock_(layout_.clock()),
        schema_(context.catalogue, table_, options_, base_signature()),
        names_(context.catalogue, schema_),
        info_{.format = std::move(format), .has_timestamps = clock_.has_times()} {
    if (clock_.has_calendar()) {
      info_.wall_clock_offset = 0;
    }
    input_.rewind();
    surveyor_ = make_reader(input_, table_, unheard_);
    survey_until([&] { return input_.offset() >= least_surveyed; }, Patience(250ms));
    schema_.publish();
  }

  const TraceInfo& info() const override { return info_; }

  std::string advice(std::string_view missing) const override {
    if (missing == "timestamp") {
      return clock_.advice();
    }
    if (missing == "walltimestamp") {
      return "its times would have to be dates, or counted from 1970";
    }
    if (is_surveyed_ && records_surveyed_ == 0) {
      return "it holds no events";
    }
    if (missing == "cpu") {
      return "give the column that holds it with --cpu-column";
    }
    return missing == "event" || missing.starts_with("args")
               ? ""
               : "a log has only event::: probes, with its columns as args->NAME";
  }

  void configure(const Options& options) override { jobs_ = job_count(options.jobs); }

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
    names_.close();
    if (!schema_.is_known(path)) {
      seek_field(path, *table_path);
    }
    if (!input_.is_stream() && schema_.is_disputed(path)) {
      survey_until([] { return false; });
    }
    schema_.settle(path, !has_compiler_seen_all_);
  }

  void start(ProbeFilter& filter) override {
    surveyor_.reset();
    names_.close();
    input_.rewind();
    input_.unmark();
    const std::optional<std::uint64_t> count =
        is_surveyed_ ? std::optional(records_surveyed_) : std::nullopt;
    rows_.emplace(OpenLog{input_, table_, layout_, schema_, names_, count, jobs_}, make_reader_,
                  context_, filter);
  }

  bool read(Batch& batch) override { return rows_->read(batch); }

 private:
  Signature base_signature() const {
    return layout_.has(Role::cpu) ? Signature{.fields = {{"cpu"}}} : Signature();
  }

  void survey_record() {
    ++records_surveyed_;
    layout_.adopt_new_fields();
    // A record that will be skipped, such as a row of units or totals, says nothing about types.
    const records::Value time = layout_[Role::time];
    if (!time || clock_.read(time, layout_.date())) {
      schema_.note(names_[trimmed(layout_[Role::name].text)].kind, surveyor_->place());
    }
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
      } else if (!is_surveyed_ && patience && records_surveyed_ > 0 && !patience->wait(input_)) {
        return;
      }
    }
  }

  void survey_all() {
    survey_until([] { return false; });
    table_.report(input_.name(), context_.report);
    // A recording, a dump or a summary would otherwise just lack them.
    if ((clock_.has_order() && !clock_.has_times()) || clock_.has_suggestion()) {
      context_.report.add_notice(Notice::remark("no-timestamps",
                                                "{}: events have no timestamps, since {}",
                                                input_.name(), clock_.advice()));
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
      input_.rewind();
      surveyor_ = make_reader_(input_, table_, unheard_);
      records_surveyed_ = 0;
      is_surveyed_ = false;
    }
    survey_until([&] { return schema_.has_news() && schema_.is_known(path); });
    // One value says little about a type.
    const std::uint64_t end = input_.offset() + least_surveyed;
    survey_until([&] { return input_.offset() >= end; }, Patience(0s));
  }

  SourceContext context_;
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
  TraceInfo info_;
  std::size_t jobs_ = 1;

  std::unique_ptr<RecordReader> surveyor_;
  std::uint64_t records_surveyed_ = 0;
  bool is_surveyed_ = false;
  // Whether every name was in the catalogue when the script's descriptions were matched.
  bool has_compiler_seen_all_ = false;
  std::optional<LogRows> rows_;
};

}  // namespace

std::unique_ptr<Source> open_log(Input input, const ReaderFactory& make_reader, std::string format,
                                 const ReadOptions& options, const SourceContext& context) {
  return std::make_unique<LogSource>(std::move(input), make_reader, std::move(format), options,
                                     context);
}

}  // namespace dtq::logs
