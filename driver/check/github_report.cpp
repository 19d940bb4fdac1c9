#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <filesystem>

#include "driver/check/reports.h"
#include "runtime/base/output/visible_text.h"

namespace dtq::check {
namespace {

constexpr std::size_t most_details = 10;

std::string percent_encoded(std::string_view text, std::string_view special) {
  std::string encoded;
  for (const char byte : text) {
    encoded += special.find(byte) != std::string_view::npos ? fmt::format("%{:02X}", int{byte})
                                                            : std::string{byte};
  }
  return without_workflow_commands(encoded);
}

std::string property(std::string_view text) {
  return percent_encoded(visible(text), "%:,");
}

// An annotation is shown in a change only if its path is from the repository's root. A bundled
// script has no file.
std::string place_of(const Finding& finding) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(finding.file, error)) {
    return "";
  }
  const char* root = std::getenv("GITHUB_WORKSPACE");
  const std::string path = std::filesystem::proximate(finding.file, root ? root : ".", error);
  return fmt::format("file={},{}", property(error ? finding.file : path),
                     finding.line > 0 ? fmt::format("line={},", finding.line) : "");
}

}  // namespace

std::string github_annotations(const Verdict& verdict) {
  std::string text;
  for (const Finding& finding : verdict.findings) {
    if (finding.outcome == Finding::Outcome::passed) {
      continue;
    }
    std::string message = finding.headline();
    for (const std::string& detail : finding.shown_details(most_details)) {
      message += '\n' + detail;
    }
    text += fmt::format("::{} {}title=dtq check::{}\n", finding.has_failed() ? "error" : "warning",
                        place_of(finding), percent_encoded(message, "%\n"));
  }
  return text;
}

std::string without_workflow_commands(std::string text) {
  boost::replace_all(text, "##[", R"(##\x5b)");
  return text;
}

}  // namespace dtq::check
