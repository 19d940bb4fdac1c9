#include <algorithm>
#include <filesystem>

#include "driver/check/gate.h"
#include "driver/check/reports.h"
#include "driver/library/query_state.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/base/output/whole_file.h"

namespace dtq {
namespace {

bool is_same_file(const std::string& one, const std::string& other) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  return !one.empty() && !other.empty() && !fs::is_other(one, ignored) &&
         fs::weakly_canonical(fs::absolute(one, ignored), ignored) ==
             fs::weakly_canonical(fs::absolute(other, ignored), ignored);
}

void require_separate_files(const std::vector<std::string>& traces, const Scripts& scripts,
                            const std::vector<std::string>& outputs) {
  std::vector<std::string> used = traces;
  for (const Script& script : scripts.list) {
    used.push_back(script.form == Script::Form::file ? script.text : "");
  }
  for (const std::string& path : outputs) {
    if (std::ranges::any_of(used, std::bind_front(is_same_file, path))) {
      throw UsageError(fmt::format("{} is named twice, and would be overwritten", path));
    }
    used.push_back(path);
  }
}

// Failures are told at the end, together. Only the compiler's messages, which do not quote the
// trace, may have several lines.
void tell_meanwhile(const QueryState* state, Severity severity, std::string_view text) {
  if (severity != Severity::failure) {
    state->tell(severity, check::without_workflow_commands(severity == Severity::diagnostic
                                                               ? std::string(text)
                                                               : visible(text)));
  }
}

// A reader that has gone does not change the status.
void publish(QueryState& state, const std::function<void()>& write) {
  try {
    write();
  } catch (const OutputClosed&) {
    return;
  } catch (const Error& error) {
    state.tell(Severity::error, error.what());
    state.status = state.status != 0 ? state.status : status::error;
  }
}

}  // namespace

CheckResult Query::check(const std::vector<Script>& scripts, const CheckTerms& terms) {
  return check(Scripts{.list = scripts}, terms);
}

CheckResult Query::check(const Scripts& scripts, const CheckTerms& terms) {
  require(state_ && !scripts.list.empty(), "check() takes one script or more");
  const check::Terms parsed(terms);
  require(terms.runs == 1 || state_->origin.live.command, "--runs needs a command to repeat");
  require_separate_files(state_->origin.traces, scripts,
                         {terms.baseline, terms.recording, terms.junit, terms.markdown,
                          state_->reporting.path.value_or("")});
  QueryState& state = begin(scripts);
  for (const std::string& path : {terms.recording, terms.junit, terms.markdown}) {
    if (!path.empty()) {
      state.protect(state.origin.inputs(), path);
    }
    if (!path.empty() && path != terms.recording) {
      require_writable(path);
    }
  }
  OutputFile output = state.open_output();
  const check::Verdict verdict =
      check::run_check(state.origin, [&] { return state.request(); }, parsed,
                       {*state.stop, std::bind_front(tell_meanwhile, &state), output,
                        state.reporting.format, state.watcher_for(state.origin)});
  CheckResult result = {
      verdict.status(),         {verdict.findings.begin(), verdict.findings.end()},
      text_report(verdict),     junit_report(verdict),
      markdown_report(verdict), github_annotations(verdict)};
  state.status = result.status;
  state.tell(Severity::diagnostic, result.text);
  publish(state, [&] { output.commit(); });
  if (!terms.junit.empty()) {
    publish(state, [&] { replace_file(terms.junit, result.junit); });
  }
  if (!terms.markdown.empty()) {
    publish(state, [&] { replace_file(terms.markdown, result.markdown); });
  }
  return result;
}

}  // namespace dtq
