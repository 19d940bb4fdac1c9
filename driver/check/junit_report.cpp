#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "driver/check/reports.h"
#include "driver/formats/xml_text.h"

namespace dtq::check {
namespace {

constexpr std::size_t most_details = 200;

// To JUnit, a failure is a test that said no, and an error one that could not say.
bool is_error(const Finding& finding) {
  return finding.has_failed() && finding.status != status::failed_check &&
         finding.kind != Finding::Kind::exit;
}

// GitLab shows an element's text and not its message, so the text has both.
std::string outcome_element(const Finding& finding) {
  std::string text = xml_text(finding.headline());
  for (const std::string& detail : finding.shown_details(most_details)) {
    text += '\n' + xml_text(detail);
  }
  if (!finding.has_failed()) {
    return fmt::format("<system-out>{}</system-out>", text);
  }
  return fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                     is_error(finding) ? "error" : "failure", name_of(finding.kind),
                     xml_text(finding.summary), text);
}

std::string test_case(const Finding& finding, std::string_view suffix) {
  std::string text = fmt::format(R"(    <testcase classname="{}" name="{}{}")",
                                 xml_text(finding.file.empty() ? "dtq check" : finding.file),
                                 xml_text(finding.name), suffix);
  if (finding.line > 0) {
    text += fmt::format(R"( file="{}" line="{}")", xml_text(finding.file), finding.line);
  }
  return text + (finding.summary.empty()
                     ? "/>\n"
                     : fmt::format(">\n      {}\n    </testcase>\n", outcome_element(finding)));
}

}  // namespace

std::string junit_report(const Verdict& verdict) {
  const std::size_t errors = std::ranges::count_if(verdict.findings, is_error);
  const std::string totals =
      fmt::format(R"(name="dtq check" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                  verdict.findings.size(), verdict.failures() - errors, errors, verdict.seconds);
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  text += fmt::format("<testsuites {0}>\n  <testsuite {0}>\n", totals);
  // Of cases with the same class and name, GitLab keeps only the first.
  std::map<std::pair<std::string, std::string>, int> uses;
  for (const Finding& finding : verdict.findings) {
    const int use = ++uses[{finding.file, finding.name}];
    text += test_case(finding, use > 1 ? fmt::format(" ({})", use) : "");
  }
  return text + "  </testsuite>\n</testsuites>\n";
}

}  // namespace dtq::check
