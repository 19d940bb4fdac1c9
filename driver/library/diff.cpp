#include <algorithm>
#include <set>

#include "driver/check/final_figures.h"
#include "driver/check/reports.h"
#include "driver/library/query_state.h"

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
};

check::Snapshot measure(QueryState& state, const EventOrigin& origin, CompileRequest request,
                        Remarks& remarks) {
  const std::string name = origin.traces[0] == "-" ? "standard input" : origin.traces[0];
  const Messenger tell = [&state, name](Severity severity, std::string_view text) {
    state.tell(severity,
               severity == Severity::diagnostic ? std::string(text) : labelled(name, text));
  };
  Session& session = state.open(origin, tell);
  check::Survey survey;
  request.review = [&](const tree::Script& tree, CapturePlan& /*plan*/) {
    survey = check::survey_scripts(tree, session.catalogue());
  };
  try {
    session.compile(std::move(request));
  } catch (const CompileError&) {
    tell(Severity::note, "the script cannot be run on this trace");
    throw;
  }

  OutputFile output = OutputFile::nowhere();
  Listener nobody;
  check::FinalFigures figures(survey, nobody);
  Result result = session.run({output, &figures, true});
  if (session.trace().stop().is_raised()) {
    throw Error("interrupted; a part of one trace is not compared with the other");
  }
  check::FinalFigures::Totals totals =
      figures.totals(std::move(result.aggregations), result.tables);
  for (const std::string& aggregation : totals.piecemeal) {
    tell(Severity::warning,
         '@' + aggregation + " is reset during the run, so it has no total and is left out");
  }
  remarks.shortened.merge(survey.shortened);
  std::ranges::move(result.assertions, std::back_inserter(remarks.result.assertions));
  for (const Doubt& doubt : result.doubts) {
    remarks.result.doubts.push_back({doubt.kind, labelled(name, doubt.text), doubt.is_limit});
  }
  for (const AggregationSpec& spec : session.program().aggregations) {
    remarks.most_keys = std::max(remarks.most_keys, spec.keys.size());
  }
  return std::move(totals.snapshot);
}

}  // namespace

void Query::diff(const Events& newer, const Scripts& scripts, bool only_changed) {
  QueryState& state = begin(scripts);
  const EventOrigin& other = newer.origin_->events;
  const ResultFormat format = state.reporting.format;
  require(!state.origin.traces.empty() && !other.traces.empty() && format != ResultFormat::folded,
          "diff() compares files, and writes text, JSON, CSV or Markdown");
  if (state.reporting.path) {
    state.protect(other.traces, *state.reporting.path);
  }
  const CompileRequest request = state.request();
  Remarks remarks;
  const check::Snapshot before = measure(state, state.origin, request, remarks);
  const check::Snapshot after = measure(state, other, request, remarks);
  if (std::ranges::none_of(before, [&](const auto& one) { return after.contains(one.first); })) {
    throw Error("the script has no aggregation or table to compare");
  }
  for (const std::string& name : remarks.shortened) {
    if (before.contains(name) && after.contains(name)) {
      state.tell(Severity::warning, check::shortening_warning(name));
    }
  }
  const auto differences = check::find_differences(before, after, only_changed);
  if (differences.empty()) {
    state.tell(Severity::note,
               only_changed ? "nothing has changed" : "both traces leave all aggregations empty");
  }
  if (format == ResultFormat::text) {
    state.print(diff_text(differences));
  } else if (format == ResultFormat::markdown) {
    state.print(diff_markdown(differences), true);
  } else {
    state.print(format == ResultFormat::json ? diff_json(differences, remarks.result.doubts)
                                             : diff_csv(differences, remarks.most_keys),
                true);
  }
  state.status = status_of(remarks.result);
}

}  // namespace dtq
