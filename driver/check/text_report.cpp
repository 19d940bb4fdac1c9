#include <fmt/core.h>

#include "driver/check/reports.h"
#include "runtime/base/output/visible_text.h"

namespace dtq::check {

std::string text_report(const Verdict& verdict) {
  std::string text;
  for (const Finding& finding : verdict.findings) {
    if (finding.outcome == Finding::Outcome::passed) {
      text += finding.summary.empty() ? "" : fmt::format("dtq: {}\n", finding.headline());
    } else {
      text +=
          fmt::format("{}: {}\n", finding.has_failed() ? "FAILED" : "allowed", finding.headline());
    }
    // The failures of one assertion are much alike, and a baseline's keys are not.
    const std::size_t most =
        finding.kind == Finding::Kind::baseline && finding.has_failed() ? 200 : 10;
    for (const std::string& detail : finding.shown_details(most)) {
      text += fmt::format("  | {}\n", detail);
    }
  }
  for (const std::string& note : verdict.notes) {
    text += fmt::format("dtq: {}\n", visible(note));
  }
  return without_workflow_commands(text + "dtq: " + verdict.summary());
}

}  // namespace dtq::check
