#include <algorithm>
#include <set>

#include "driver/check/final_figures.h"
#include "driver/check/jit_frames.h"
#include "driver/check/reports.h"
#include "driver/flame/flame_svg.h"
#include "driver/library/presets.h"
#include "driver/library/query_state.h"
#include "runtime/engine/output/table_rows.h"

namespace dtq {
namespace {

// A message must say which of the traces it is about.
std::string labelled(std::string_view trace, std::string_view text) {
  return text.starts_with(fmt::format("{}:", trace)) ? std::string(text)
                                                     : fmt::format("{}: {}", trace, text);
}

// Of both runs.
struct Remarks {
  // Their doubts and assertions.
  Result result;
  std::set<std::string> shortened;
  std::size_t most_keys = 0;
  std::set<std::string> told;
  bool has_failed_command = false;
};

std::string name_of(const EventOrigin& origin) {
  if (origin.live.command) {
    return fmt::format("`{}`", *origin.live.command);
  }
  return origin.traces[0] == "-" ? "standard input" : origin.traces[0];
}

// The script on one of the traces, or on one run of a command.
class Side {
 public:
  Side(QueryState& state, const EventOrigin& origin, Remarks& remarks)
      : name_(name_of(origin)),
        tell_([&state, &remarks, name = name_](Severity severity, std::string_view text) {
          const std::string whole =
              severity == Severity::diagnostic ? std::string(text) : labelled(name, text);
          if (remarks.told.insert(whole).second) {
            state.tell(severity, whole);
          }
        }),
        session_(origin, *state.stop, tell_),
        remarks_(remarks) {
    session_.trace().watch(state.watcher_for(origin));
  }

  // A field that is a double in either trace is one in both.
  void compile_with(Side& other, const CompileRequest& request) {
    const IntegerUses own = session_.rehearse(request);
    const IntegerUses others = other.session_.rehearse(request);
    const std::vector<ProbeField> own_reals = real_fields(session_.catalogue());
    add_real_fields(session_.trace().catalogue(),
                    read_by(own.reads, real_fields(other.session_.catalogue())));
    add_real_fields(other.session_.trace().catalogue(), read_by(others.reads, own_reals));
    compile(request);
    other.compile(request);
  }

  std::vector<WeighedStacks> stacks() {
    StackCollector collector(session_.program(), "svg", tell_);
    run(collector, false);
    std::vector<WeighedStacks> all = collector.take();
    for (WeighedStacks& one : all) {
      check::rename_jit_frames(one);
    }
    return all;
  }

  check::Snapshot snapshot() {
    Listener nobody;
    check::FinalFigures figures(survey_, nobody);
    Result result = run(figures, true);
    const std::set<std::string> working = working_aggregations(session_.program());
    std::erase_if(result.aggregations, [&](const auto& one) { return working.contains(one.name); });
    check::FinalFigures::Totals totals =
        figures.totals(std::move(result.aggregations), result.tables);
    for (const std::string& aggregation : totals.piecemeal) {
      tell_(Severity::warning,
            '@' + aggregation + " is reset during the run, so it has no total and is left out");
    }
    remarks_.shortened.merge(survey_.shortened);
    for (const AggregationSpec& spec : session_.program().aggregations) {
      if (!working.contains(spec.name.substr(1))) {
        remarks_.most_keys = std::max(remarks_.most_keys, spec.keys.size());
      }
    }
    for (auto& [name, one] : totals.snapshot) {
      check::rename_jit_frames(one);
    }
    return std::move(totals.snapshot);
  }

  void compile(CompileRequest request) {
    request.review = [&](const tree::Script& tree, CapturePlan& /*plan*/) {
      survey_ = check::survey_scripts(tree, session_.catalogue());
    };
    try {
      session_.compile(std::move(request));
    } catch (const CompileError&) {
      tell_(Severity::note, "the script cannot be run on this trace");
      throw;
    }
  }

 private:
  Result run(Listener& listener, bool wants_aggregations) {
    OutputFile output = OutputFile::nowhere();
    Result result = session_.run({output, &listener, wants_aggregations});
    if (session_.trace().stop().is_raised()) {
      throw Error("interrupted; a part of one trace is not compared with the other");
    }
    remarks_.has_failed_command |= result.command && result.command->has_failed();
    std::ranges::move(result.assertions, std::back_inserter(remarks_.result.assertions));
    for (const Doubt& doubt : result.doubts) {
      remarks_.result.doubts.push_back({doubt.kind, labelled(name_, doubt.text), doubt.is_limit});
    }
    return result;
  }

  std::string name_;
  Messenger tell_;
  Session session_;
  Remarks& remarks_;
  check::Survey survey_;
};

// Commands take turns, so that a change in the machine's load falls on both.
template <typename Answer>
std::pair<std::vector<Answer>, std::vector<Answer>> run_on_both(QueryState& state,
                                                                const EventOrigin& other,
                                                                const CompileRequest& request,
                                                                Remarks& remarks, std::size_t runs,
                                                                Answer (Side::*run)()) {
  std::vector<Answer> before;
  std::vector<Answer> after;
  if (!other.live.command) {
    auto older = std::make_unique<Side>(state, state.origin, remarks);
    Side newer(state, other, remarks);
    older->compile_with(newer, request);
    before.push_back(std::invoke(run, *older));
    older.reset();
    after.push_back(std::invoke(run, newer));
  }
  while (after.size() < runs) {
    const bool is_old = before.size() == after.size();
    Side side(state, is_old ? state.origin : other, remarks);
    side.compile(request);
    (is_old ? before : after).push_back(std::invoke(run, side));
  }
  return {std::move(before), std::move(after)};
}

std::string compare_stacks(QueryState& state, const EventOrigin& other, Remarks& remarks) {
  const CompileRequest request = state.request();
  auto [before, after] = run_on_both(state, other, request, remarks, 1, &Side::stacks);
  return flame::difference_svg(std::move(before[0]), std::move(after[0]),
                               state.reporting.on_message);
}

std::string compare_figures(QueryState& state, const EventOrigin& other, bool only_changed,
                            std::size_t runs, Remarks& remarks) {
  CompileRequest request = state.request();
  add_presets(request, "dtq diff");
  const auto [old_runs, new_runs] =
      run_on_both(state, other, request, remarks, runs, &Side::snapshot);
  const check::Snapshot before = check::medians(old_runs);
  const check::Snapshot after = check::medians(new_runs);
  if (std::ranges::none_of(before, [&](const auto& one) { return after.contains(one.first); })) {
    throw Error("the script has no aggregation or table to compare");
  }
  for (const std::string& name : remarks.shortened) {
    if (before.contains(name) && after.contains(name)) {
      state.tell(Severity::warning, check::shortening_warning(name));
    }
  }
  const auto differences =
      check::find_differences(before, after, check::Spread(old_runs, new_runs), only_changed);
  if (differences.empty()) {
    state.tell(Severity::note,
               only_changed ? "nothing has changed" : "both traces leave all aggregations empty");
  }
  const ResultFormat format = state.reporting.format;
  if (format == ResultFormat::json || format == ResultFormat::csv) {
    return format == ResultFormat::json ? diff_json(differences, remarks.result.doubts)
                                        : diff_csv(differences, remarks.most_keys, runs > 1);
  }
  // A table of shares has no room for intervals.
  const auto shares = runs == 1 ? check::find_share_tables(before, after, only_changed)
                                : std::vector<check::ShareTable>();
  return format == ResultFormat::text ? diff_text(shares, differences)
                                      : diff_markdown(shares, differences);
}

}  // namespace

std::vector<check::Difference> compare_files(QueryState& state, const EventOrigin& newer,
                                             CompileRequest request) {
  Remarks remarks;
  add_presets(request, "dtq diff");
  const auto [before, after] = run_on_both(state, newer, request, remarks, 1, &Side::snapshot);
  return check::find_differences(before[0], after[0], check::Spread(before, after), false);
}

void Query::diff(const Events& newer, const Scripts& scripts, bool only_changed, std::size_t runs) {
  QueryState& state = begin(scripts);
  EventOrigin other = newer.origin_->events;
  const ResultFormat format = state.reporting.format;
  const bool has_commands = state.origin.live.command && other.live.command;
  require((has_commands || (!state.origin.traces.empty() && !other.traces.empty())) &&
              format != ResultFormat::folded && format != ResultFormat::pprof,
          "diff() compares files or commands, and writes text, JSON, CSV, Markdown or SVG");
  check::require_runs(runs);
  require(runs == 1 || has_commands, "--runs needs two commands to repeat: -c OLD -c NEW");
  require(runs == 1 || format != ResultFormat::svg,
          "a flame graph shows one run of each, so --runs cannot go with --format svg");
  state.origin.live.command_output = other.live.command_output = STDERR_FILENO;
  require(!only_changed || format != ResultFormat::svg,
          "a flame graph has all the stacks, so --changed cannot go with --format svg");
  if (state.reporting.path) {
    state.protect(other.inputs(), *state.reporting.path);
  }
  Remarks remarks;
  state.print(format == ResultFormat::svg
                  ? compare_stacks(state, other, remarks)
                  : compare_figures(state, other, only_changed, runs, remarks),
              format != ResultFormat::text);
  state.status = remarks.has_failed_command ? status::failed_command : status_of(remarks.result);
}

}  // namespace dtq
