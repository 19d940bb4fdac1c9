#include "driver/check/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <set>
#include <sstream>
#include <utility>

#include "driver/check/spread.h"
#include "runtime/base/error.h"
#include "runtime/base/output/whole_file.h"
#include "runtime/base/spelling.h"

namespace dtq::check {
namespace {

std::string read_text(const std::string& path) {
  std::error_code ignored;
  const std::ifstream file(path, std::ios::binary);
  const int error = !file ? errno : (std::filesystem::is_directory(path, ignored) ? EISDIR : 0);
  if (error != 0) {
    throw Error(fmt::format("cannot read the baseline {}: {}{}", path, std::strerror(error),
                            error == ENOENT ? "; --update-baseline makes it" : ""));
  }
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

// A recording counts as what it was made from.
std::string source_of(const TraceInfo& info) {
  const std::string& format = info.recorded_from.empty() ? info.format : info.recorded_from;
  return info.backend.empty() ? format : fmt::format("{} by {}", format, info.backend);
}

std::string describe_numbers(const Difference& difference, const Change& change) {
  const Measure& measure = difference.measure;
  const std::string start =
      fmt::format("{} {}", cell_text(difference.name, change.cell), change.verb());
  const std::string before = measure.text_of(change.before.value_or(0));
  const std::string after = measure.text_of(change.after.value_or(0));
  if (change.is_none()) {
    return fmt::format("{} is still {}", cell_text(difference.name, change.cell), after);
  }
  if (!change.before || !change.after) {
    return fmt::format("{}: it {} {}", start, change.after ? "is" : "was",
                       change.after ? after : before);
  }
  const std::string share = change.percentage();
  return fmt::format("{} from {} to {} ({}{})", start, before, after,
                     measure.text_of_change(change.amount()), share.empty() ? "" : ", " + share);
}

void add_details(std::vector<Change>& changes, Finding& finding) {
  std::ranges::sort(changes, [](const Change& a, const Change& b) {
    return a.size() != b.size() ? a.size() > b.size() : a.cell < b.cell;
  });
  for (const Change& change : changes) {
    finding.details.push_back(describe_numbers(finding.difference, change));
    if (change.interval) {
      finding.details.back() += fmt::format("; {}% interval: {}", confidence_percent,
                                            change.interval_text(finding.difference.measure));
    }
  }
}

// "2 grew, 1 went away".
std::string tally(const std::vector<Change>& changes) {
  std::vector<std::string> parts;
  for (const std::string_view verb : {"grew", "shrank", "changed", "appeared", "went away"}) {
    if (const auto count = std::ranges::count(changes, verb, &Change::verb); count > 0) {
      parts.push_back(fmt::format("{} {}", count, verb));
    }
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

// Of a mean, which is a whole number if its samples are integers.
bool may_be_only_fraction(const Change& change) {
  return change.before && change.after && change.before->is_real() != change.after->is_real() &&
         std::trunc(change.before->real()) == std::trunc(change.after->real());
}

void compare_figures(const std::string& name, const Figures& before, const Figures& after,
                     const Tolerance& tolerance, const Spread& spread, Finding& finding) {
  finding.difference = {name, after.measure, pair_up(before, after)};
  std::vector<Change>& changes = finding.difference.changes;
  spread.weigh(name, changes);
  std::vector<Change> varying;
  std::ranges::copy_if(changes, std::back_inserter(varying),
                       [](const Change& change) { return change.interval.has_value(); });
  std::erase_if(changes, [&](const Change& change) {
    return tolerance.admits(change, after.measure.counts_from_zero());
  });
  if (changes.empty()) {
    // Their intervals show how great a change could have gone unseen.
    add_details(varying, finding);
    if (!varying.empty()) {
      finding.summary = finding.name + " varies, but is within the noise or the tolerance";
    }
    return;
  }
  if (after.measure.is_mean() && std::ranges::all_of(changes, may_be_only_fraction)) {
    finding.fail(
        status::untrusted,
        fmt::format("{} may be as in the baseline, but one of the two runs had only integers, "
                    "whose {}() drops its fraction; make both with `--field-type NAME=double`",
                    name_text(name), after.measure.function));
  } else {
    finding.fail(status::failed_check,
                 fmt::format("{} differs from the baseline: {}", name_text(name), tally(changes)));
  }
  add_details(changes, finding);
}

Finding compare_aggregation(const std::string& path, const std::string& name,
                            const Snapshot& baseline, const Snapshot& run,
                            const Tolerance& tolerance, const Spread& spread) {
  Finding finding = {Finding::Kind::baseline, name_text(name), path};
  const auto before = baseline.find(name);
  const auto after = run.find(name);
  if (after == run.end()) {
    finding.fail(status::failed_check,
                 fmt::format("{} went away: the script does not have it", finding.name));
  } else if (before == baseline.end()) {
    compare_figures(name, {}, after->second, tolerance, spread, finding);
  } else if (before->second.measure.function != after->second.measure.function) {
    finding.fail(status::failed_check,
                 fmt::format("{} is a {}(), and in the baseline a {}()", finding.name,
                             after->second.measure.function, before->second.measure.function));
  } else {
    compare_figures(name, before->second, after->second, tolerance, spread, finding);
  }
  return finding;
}

}  // namespace

std::vector<Finding> compare_with_baseline(const std::string& path,
                                           std::span<const Snapshot> stored_runs,
                                           std::span<const Snapshot> runs,
                                           const Tolerances& tolerances) {
  const Snapshot baseline = medians(stored_runs);
  const Snapshot run = medians(runs);
  const Spread spread(stored_runs, runs);
  std::set<std::string> names;
  for (const Snapshot* snapshot : {&baseline, &run}) {
    for (const auto& [name, figures] : *snapshot) {
      if (!figures.values.empty() && !tolerances[name].is_any) {
        names.insert(name);
      }
    }
  }
  std::vector<Finding> findings;
  findings.reserve(names.size());
  for (const std::string& name : names) {
    findings.push_back(compare_aggregation(path, name, baseline, run, tolerances[name], spread));
  }
  return findings;
}

Baseline::Baseline(std::string path, Tolerances tolerances, bool is_updated)
    : path_(std::move(path)), tolerances_(std::move(tolerances)), is_updated_(is_updated) {
  if (!is_updated_) {
    stored_ = parse_baseline(path_, read_text(path_));
    return;
  }
  require_writable(path_);
  if (std::error_code ignored; std::filesystem::is_regular_file(path_, ignored)) {
    text_ = read_text(path_);
  }
  if (!text_.empty() && !looks_like_baseline(text_)) {
    throw Error(fmt::format("{} is no baseline, so it is not replaced", path_));
  }
}

void Baseline::require_fit(const std::vector<std::string>& names) const {
  for (const auto& [name, tolerance] : tolerances_.named()) {
    if (std::ranges::none_of(names, std::bind_front(Tolerances::covers, name))) {
      const std::string hint = did_you_mean(name, names);
      throw Error(fmt::format("--tolerance names {}, which the script does not have{}{}",
                              name_text(name), hint.empty() ? "" : "; ", hint));
    }
  }
  if (std::ranges::all_of(names, [&](const std::string& name) { return ignores(name); })) {
    throw Error("the script has no aggregation or table to hold to a baseline");
  }
}

// Older files do not tell the source, or the back end.
std::string Baseline::describe_other_source(const TraceInfo& run) const {
  const std::string source = source_of(run);
  if (source.starts_with(stored_.source) || stored_.source.starts_with(source)) {
    return "";
  }
  return fmt::format("{} is from another source ({}) than this run ({})", path_, stored_.source,
                     source);
}

// A script may have come to print tables of the aggregations that its baseline holds.
void Baseline::compare(std::vector<Snapshot> runs, Verdict& verdict) const {
  const auto is_column = [](const auto& entry) { return is_of_table(entry.first); };
  if (!stored_.has_tables && !std::ranges::all_of(runs[0], is_column) &&
      std::ranges::any_of(runs[0], is_column)) {
    for (Snapshot& run : runs) {
      std::erase_if(run, is_column);
    }
    verdict.notes.push_back(path_ +
                            " holds only aggregations; --update-baseline adds the script's tables");
  }
  if ((runs.size() == 1) != (stored_.runs.size() == 1)) {
    verdict.notes.push_back(
        fmt::format("{} is of {}, and this check of {}; give both --runs to find smaller changes",
                    path_, counted(stored_.runs.size(), "run"), runs.size()));
  }
  std::ranges::move(compare_with_baseline(path_, stored_.runs, runs, tolerances_),
                    std::back_inserter(verdict.findings));
}

void Baseline::apply(std::vector<Snapshot> runs, const TraceInfo& trace, Verdict& verdict) const {
  for (Snapshot& run : runs) {
    std::erase_if(run, [&](const auto& entry) { return ignores(entry.first); });
  }
  if (!is_updated_) {
    compare(std::move(runs), verdict);
    return;
  }
  const bool is_trusted = std::ranges::none_of(verdict.findings, [](const Finding& finding) {
    return finding.has_failed() && finding.kind != Finding::Kind::assertion;
  });
  const std::string text = baseline_text({source_of(trace), std::move(runs)});
  if (!is_trusted) {
    verdict.notes.push_back(path_ + " was not updated, since this run cannot serve as a baseline");
  } else if (text == text_) {
    verdict.notes.push_back(path_ + " is up to date");
  } else {
    replace_file(path_, text);
    verdict.notes.push_back(path_ + " has been updated");
  }
}

}  // namespace dtq::check
