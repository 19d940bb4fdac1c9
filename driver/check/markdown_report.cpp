#include <fmt/format.h>

#include <array>

#include "driver/check/reports.h"
#include "driver/formats/markdown.h"
#include "runtime/base/output/visible_text.h"

namespace dtq::check {
namespace {

// GitHub refuses a step's summary of over 1 MiB.
constexpr std::size_t most_details = 30;

std::string section(const Finding& finding) {
  constexpr std::array outcomes = {"Passed", "Allowed", "Failed"};
  std::string text =
      fmt::format("\n**{}:** {}\n", outcomes.at(static_cast<std::size_t>(finding.outcome)),
                  code_span(finding.headline()));
  if (!finding.details.empty()) {
    const std::string lines = fmt::to_string(fmt::join(finding.shown_details(most_details), "\n"));
    text += fmt::format("\n{0}text\n{1}\n{0}\n", backticks_for(lines, 3), lines);
  }
  return text;
}

}  // namespace

std::string markdown_report(const Verdict& verdict) {
  std::string text = fmt::format("### dtq check {}\n", verdict.summary());
  std::string passed;
  for (const Finding& finding : verdict.findings) {
    if (finding.outcome == Finding::Outcome::passed && finding.details.empty()) {
      passed += fmt::format("- {}\n", code_span(finding.headline()));
    } else {
      text += section(finding);
    }
  }
  for (const std::string& note : verdict.notes) {
    text += fmt::format("\n{}\n", code_span(visible(note)));
  }
  if (!passed.empty()) {
    text += fmt::format("\n<details><summary>Passed</summary>\n\n{}\n</details>\n", passed);
  }
  return text + '\n';
}

}  // namespace dtq::check
