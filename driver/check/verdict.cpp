#include "driver/check/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "runtime/base/output/visible_text.h"
#include "runtime/base/spelling.h"

namespace dtq::check {

void Finding::fail(int exit_status, std::string why) {
  outcome = Outcome::failed;
  status = exit_status;
  summary = std::move(why);
}

std::string Finding::headline() const {
  const std::string place = line > 0 ? fmt::format("{}:{}", file, line) : file;
  return visible((place.empty() ? "" : place + ": ") + (summary.empty() ? name : summary));
}

std::vector<std::string> Finding::shown_details(std::size_t most) const {
  constexpr std::size_t longest = 2000;
  std::vector<std::string> lines;
  for (const std::string& detail : std::span(details).first(std::min(most, details.size()))) {
    lines.push_back(visible(detail.substr(0, longest)) + (detail.size() > longest ? "..." : ""));
  }
  if (details.size() > most) {
    lines.push_back(fmt::format("and {} more", details.size() - most));
  }
  return lines;
}

int Verdict::status() const {
  int highest = 0;
  int scripts_own = 0;
  for (const Finding& finding : findings) {
    int& status = finding.kind == Finding::Kind::exit ? scripts_own : highest;
    status = std::max(status, finding.has_failed() ? finding.status : 0);
  }
  return highest != 0 ? highest : scripts_own;
}

std::size_t Verdict::failures() const {
  return std::ranges::count_if(findings, &Finding::has_failed);
}

std::string Verdict::summary() const {
  const std::string all = counted(findings.size(), "check");
  return failures() == 0 ? "passed " + all
                         : fmt::format("failed {} of {} (status {})", failures(), all, status());
}

std::string_view name_of(Finding::Kind kind) {
  constexpr std::array names = {"assertion", "baseline", "trust", "command", "exit", "error"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Finding::Outcome outcome) {
  constexpr std::array names = {"passed", "allowed", "failed"};
  return names.at(static_cast<std::size_t>(outcome));
}

}  // namespace dtq::check
