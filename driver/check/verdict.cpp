#include "driver/check/verdict.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <span>

#include "runtime/base/output/visible_text.h"
#include "runtime/base/spelling.h"

namespace dtq::check {
namespace {

constexpr auto concern_names = std::to_array<std::string_view>(
    {"lost-events", "damaged-input", "faults", "truncated-values", "no-events", "early-exit",
     "timeout", "command-failure", "other-source"});

}  // namespace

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

void Verdict::add_run(std::vector<Finding> further) {
  std::vector<Finding> earlier = std::exchange(findings, std::move(further));
  // The nth of some name in one run is the nth of that name in another.
  std::vector<bool> is_matched(findings.size());
  for (Finding& old : earlier) {
    std::size_t at = 0;
    while (at < is_matched.size() && (is_matched[at] || !findings[at].is_about_same(old))) {
      ++at;
    }
    const bool has_passed = old.outcome == Finding::Outcome::passed;
    if (at < is_matched.size()) {
      is_matched[at] = true;
      if (!has_passed && old.outcome >= findings[at].outcome) {
        findings[at] = std::move(old);
      }
    } else if (!has_passed) {
      findings.push_back(std::move(old));
    }
  }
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

std::string_view name_of(Concern concern) {
  return concern_names.at(static_cast<std::size_t>(concern));
}

void Allowances::add(std::string_view list) {
  for (const auto part : std::views::split(list, ',')) {
    const std::string_view item(part.begin(), part.end());
    if (constexpr std::string_view start = "no-events="; item.starts_with(start) && item != start) {
      allowed_.emplace(Concern::no_events, item.substr(start.size()));
    } else if (const auto* name = std::ranges::find(concern_names, item);
               name != concern_names.end()) {
      allowed_.emplace(static_cast<Concern>(name - concern_names.begin()), "");
    } else {
      throw UsageError(
          fmt::format("--allow takes {}, not `{}`", fmt::join(concern_names, ", "), item));
    }
  }
}

}  // namespace dtq::check
