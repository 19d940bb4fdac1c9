#include "driver/check/gate.h"

#include <algorithm>
#include <utility>

#include "driver/check/baseline.h"
#include "driver/check/deadline.h"
#include "driver/check/final_figures.h"
#include "driver/check/judge.h"
#include "driver/check/provisional_recording.h"
#include "driver/check/reports.h"
#include "driver/check/spread.h"
#include "driver/check/survey.h"
#include "driver/record/default_recording.h"
#include "driver/record/open_plan.h"
#include "driver/session/sightings.h"
#include "runtime/engine/output/table_rows.h"

namespace dtq::check {
namespace {

class Gate {
 public:
  Gate(const Terms& terms, const Channels& channels) : terms_(terms), channels_(channels) {}

  Verdict check(const EventOrigin& origin, const ScriptReader& read_scripts) {
    const auto start = std::chrono::steady_clock::now();
    // A file that cannot be written must not hide what has been found.
    attempt([&] {
      const CompileRequest request = read_scripts();
      prepare_files();
      for (run_number_ = 1; !is_over(); ++run_number_) {
        open(origin);
        compile(request);
        examine();
      }
      if (baseline_ && !snapshots_.empty()) {
        baseline_->apply(std::move(snapshots_), session_->trace().info(), verdict_);
      }
    });
    attempt([&] { keep_recording(); });
    attempt([&] { end_output(); });
    verdict_.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return std::move(verdict_);
  }

 private:
  void attempt(const std::function<void()>& step) {
    try {
      step();
    } catch (const Error& error) {
      // A trace that is stopped before its first bytes looks like an empty one.
      if (!result_ && channels_.stop.is_raised() && verdict_.findings.empty()) {
        const bool is_late = deadline_ && deadline_->has_struck();
        verdict_.findings.push_back(
            broken_run(status::untrusted,
                       fmt::format("{}\n{}",
                                   is_late ? "the time was up before the trace could be read"
                                           : "the run was interrupted",
                                   error.what())));
      } else {
        verdict_.findings.push_back(broken_run(status::error, error.what()));
      }
    } catch (const OutputClosed&) {
      verdict_.findings.push_back(broken_run(status::untrusted, "the output was closed"));
    }
  }

  // A run that cannot be trusted ends the series. The first that fails is the one to keep.
  bool is_over() {
    if (run_number_ > terms_.runs) {
      return true;
    }
    if (verdict_.status() > status::failed_check) {
      verdict_.notes.push_back(
          fmt::format("the check ended after run {} of {}", run_number_ - 1, terms_.runs));
      snapshots_.clear();
      return true;
    }
    keep_recording();
    return false;
  }

  bool is_shown() const { return run_number_ == terms_.runs; }

  // What each run would say is said once.
  void tell(Severity severity, std::string_view text) {
    if (terms_.runs == 1 || told_.emplace(text).second) {
      channels_.messenger(severity, text);
    }
  }

  // What is wrong with them shows before anything is started.
  void prepare_files() {
    if (!terms_.baseline.empty()) {
      baseline_.emplace(terms_.baseline, terms_.margins, terms_.updates_baseline);
    }
    if (!terms_.recording.empty()) {
      recording_.emplace(terms_.recording);
    }
  }

  void start_clock() {
    if (terms_.timeout && !deadline_) {
      deadline_.emplace(channels_.stop, *terms_.timeout);
    }
  }

  void open(EventOrigin origin) {
    result_.reset();
    session_.reset();
    circumstances_ = {};
    circumstances_.has_command = origin.live.command.has_value();
    if (recording_ && run_number_ > 1) {
      recording_.emplace(terms_.recording);
    }
    if (!origin.traces.empty()) {
      start_clock();  // opening a pipe can hang
    }
    if (recording_) {
      origin = recording_->take_in(std::move(origin), channels_.stop);
    }
    session_.emplace(std::move(origin), channels_.stop, std::bind_front(&Gate::tell, this));
    session_->trace().watch(channels_.on_progress);
  }

  void compile(CompileRequest request) {
    CapturePlan more;
    if (session_->trace().is_recorded()) {
      more = plan_default_recording(*session_, {.options = request.options}, {});
    }
    request.review = [&](const tree::Script& tree, CapturePlan& plan) {
      survey_ = survey_scripts(tree, session_->catalogue());
      widen_plan(plan, more);
      plan.forgo_short_cuts();  // so that Sightings gets every row
    };
    session_->compile(std::move(request));
    for (const std::string& clash : survey_.clashes) {
      tell(Severity::warning, clash);
    }
    if (!baseline_ && !survey_.can_fail) {
      tell(Severity::warning,
           "there is no assert() and no --baseline, so nothing in the trace can fail this check");
    }
    if (baseline_) {
      std::vector<std::string> names;
      std::ranges::transform(session_->program().aggregations, std::back_inserter(names),
                             [](const AggregationSpec& spec) { return spec.name.substr(1); });
      for (const auto& [name, figures] :
           take_snapshot({}, KeptTables(session_->program()).take())) {
        names.push_back(name);
      }
      baseline_->require_fit(names);
    }
  }

  void examine() {
    if (is_shown()) {
      writer_ = make_result_writer(channels_.format, session_->program(), channels_.output,
                                   channels_.messenger);
    }
    Listener nobody;
    FinalFigures figures(survey_, writer_ ? *writer_ : nobody);
    result_ = run(baseline_ ? static_cast<Listener*>(&figures) : writer_.get());
    if (baseline_) {
      circumstances_.other_source = baseline_->describe_other_source(session_->trace().info());
    }
    verdict_.add_run(judge(*result_, circumstances_, terms_.allowances));
    if (baseline_ && (circumstances_.other_source.empty() ||
                      terms_.allowances.includes(Concern::other_source))) {
      keep_figures(figures);
    }
  }

  Result run(Listener* listener) {
    start_clock();
    Sightings sightings(session_->catalogue());
    OutputFile unused_text = OutputFile::nowhere();
    const bool wants_aggregations =
        baseline_ ||
        std::ranges::any_of(survey_.scripts, std::bind_front(&Gate::rests_on_tallies, this));
    Result result =
        session_->run({.output = writer_ || !is_shown() ? unused_text : channels_.output,
                       .listener = listener,
                       .wants_aggregations = wants_aggregations,
                       .after_batch = std::bind_front(&Sightings::add, &sightings),
                       .wants_tables = baseline_.has_value()});
    // The clock may strike just after a run has come to its end.
    circumstances_.has_timed_out =
        deadline_ && deadline_->has_struck() &&
        std::ranges::count(result.doubts, Doubt::Kind::stopped, &Doubt::kind) > 0;
    deadline_.reset();
    circumstances_.has_cut_others_short =
        sightings.has_exited() && result.exit_status == 0 && survey_.scripts.size() > 1;
    find_silent_scripts(sightings, result);
    for (const Notice& notice : session_->trace().report().notices()) {
      if (notice.bearing == Bearing::failed_command) {
        circumstances_.recorded_failure = describe(notice);
      }
    }
    return result;
  }

  // Whether a script is judged by aggregations that stay empty unless a predicate holds.
  bool rests_on_tallies(const Survey::Script& script) const {
    const auto is_reset = [&](const std::string& name) {
      const auto found = survey_.resets.find(name);
      return found != survey_.resets.end() && (found->second || !survey_.shortened.contains(name));
    };
    return (script.concludes || baseline_) && !script.tallies.empty() &&
           !script.has_untallied_clause && script.unfiltered.size() < script.descriptions.size() &&
           std::ranges::none_of(script.tallies, is_reset);
  }

  static bool has_counted(const Survey::Script& script, const Result& result) {
    return std::ranges::any_of(script.tallies, [&](const std::string& name) {
      const AggregationResult* aggregation = result.find(name);
      return aggregation == nullptr || !aggregation->rows.empty();
    });
  }

  void find_silent_scripts(const Sightings& sightings, const Result& result) {
    for (const Survey::Script& script : survey_.scripts) {
      std::ranges::copy(script.conclusions, std::back_inserter(circumstances_.conclusions));
      if (sightings.include(script.descriptions)) {
        circumstances_.has_seen_events = true;
        if (!sightings.include(script.unfiltered)) {
          const bool is_starved = rests_on_tallies(script) && !has_counted(script, result);
          (is_starved ? circumstances_.starved_scripts : circumstances_.filtering_scripts)
              .push_back(script.name);
        }
      } else if (!script.descriptions.empty()) {
        circumstances_.silent_scripts.push_back(script.name);
      }
    }
  }

  void keep_figures(const FinalFigures& figures) {
    FinalFigures::Totals totals = figures.totals(std::move(result_->aggregations), result_->tables);
    for (const std::string& name : totals.piecemeal) {
      if (!baseline_->ignores(name)) {
        throw Error(
            fmt::format("@{0} is reset during the run, so it has no total for a baseline; "
                        "`--tolerance @{0}=any` leaves it out",
                        name));
      }
    }
    for (const std::string& name : survey_.shortened) {
      if (!baseline_->ignores(name)) {
        tell(Severity::warning, shortening_warning(name));
      }
    }
    snapshots_.push_back(std::move(totals.snapshot));
  }

  void keep_recording() {
    if (recording_ && result_ && verdict_.status() != 0 &&
        !std::exchange(is_recording_kept_, true)) {
      recording_->keep();
      verdict_.notes.push_back(
          fmt::format("the run is recorded in {}, for `dtq -r`", terms_.recording));
    }
  }

  void end_output() {
    if (channels_.format == ResultFormat::json) {
      append_json_verdict(channels_.output.text(), verdict_, !writer_);
    }
    if (writer_ && result_) {
      writer_->finish(*result_);
    } else if (channels_.format == ResultFormat::json) {
      channels_.output.flush();
    }
  }

  const Terms& terms_;
  const Channels& channels_;
  std::optional<Baseline> baseline_;
  std::optional<ProvisionalRecording> recording_;
  bool is_recording_kept_ = false;
  std::size_t run_number_ = 0;
  std::vector<Snapshot> snapshots_;
  std::set<std::string, std::less<>> told_;
  // The rest is of the latest run, but for the verdict.
  std::optional<Deadline> deadline_;
  std::optional<Session> session_;
  Survey survey_;
  std::unique_ptr<ResultWriter> writer_;
  std::optional<Result> result_;
  Circumstances circumstances_;
  Verdict verdict_;
};

}  // namespace

Terms::Terms(const CheckTerms& given) : CheckTerms(given) {
  for (const std::string& concern : allowed) {
    allowances.add(concern);
  }
  for (const std::string& tolerance : tolerances) {
    margins.add(tolerance);
  }
  if (baseline.empty() && (updates_baseline || !tolerances.empty())) {
    throw UsageError("--update-baseline and --tolerance need --baseline FILE");
  }
  require_runs(runs);
  if (runs > 1 && allowances.includes(Concern::timeout)) {
    throw UsageError("a timeout ends all the runs, so --runs cannot go with `--allow timeout`");
  }
}

Verdict run_check(const EventOrigin& origin, const ScriptReader& read_scripts, const Terms& terms,
                  const Channels& channels) {
  return Gate(terms, channels).check(origin, read_scripts);
}

}  // namespace dtq::check
