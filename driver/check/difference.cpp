#include "driver/check/difference.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "driver/formats/csv.h"

namespace dtq::check {
namespace {

using Changes = std::span<const Change>;

// The changes that have the same keys: one, or a histogram's buckets.
std::vector<Changes> split_by_keys(Changes changes) {
  std::vector<Changes> groups;
  while (!changes.empty()) {
    const auto end = std::ranges::find_if(
        changes, [&](const Change& change) { return change.cell.keys != changes[0].cell.keys; });
    groups.emplace_back(changes.begin(), end);
    changes = {end, changes.end()};
  }
  return groups;
}

std::vector<Change> ranked(const std::vector<Change>& changes, bool only_changed) {
  const std::vector<Changes> groups = split_by_keys(changes);
  std::vector<std::pair<Wide, std::size_t>> order;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    Wide size = 0;
    for (const Change& change : groups[i]) {
      size += change.size();
    }
    if (!only_changed || !std::ranges::all_of(groups[i], &Change::is_none)) {
      order.emplace_back(-size, i);
    }
  }
  std::ranges::sort(order);
  std::vector<Change> result;
  for (const auto& [rank, group] : order) {
    result.insert(result.end(), groups[group].begin(), groups[group].end());
  }
  return result;
}

std::string value_text(const std::optional<Wide>& value, const char* absence = "-") {
  return value ? fmt::format("{}", *value) : absence;
}

bool has_amount(const Difference& difference, const Change& change) {
  return (change.before && change.after) || Figures{difference.function}.counts_from_zero();
}

void end_line(std::string& text, std::string_view line) {
  text += line.substr(0, line.find_last_not_of(' ') + 1);
  text += '\n';
}

void write_table(std::string& text, const Difference& difference) {
  constexpr auto layout = "{:>12} {:>12} {:>12} {:>10}  {}";
  text += fmt::format("\n@{}: {}\n", difference.name, difference.function);
  const bool has_keys = !difference.changes[0].cell.keys.empty();
  end_line(text, fmt::format(layout, "OLD", "NEW", "CHANGE", "", has_keys ? "KEYS" : ""));

  for (const Change& change : difference.changes) {
    const bool has_both = change.before && change.after;
    const bool shows_amount = !change.is_none() && has_amount(difference, change);
    const std::string share = has_both ? change.percentage() : std::string(change.verb());
    end_line(text, fmt::format(layout, value_text(change.before), value_text(change.after),
                               shows_amount ? fmt::format("{:+}", change.amount()) : "",
                               change.is_none() ? "" : share, keys_text(change.cell.keys)));
  }
}

// Both sides have one scale, and no count is too small to show.
void write_histogram(std::string& text, const Difference& difference, Changes buckets) {
  constexpr auto layout = "{:>22} {:>9} |{:<16} {:>9} |{:<16} {:>9}";
  constexpr double width = 16;
  const auto length = [](const std::optional<Wide>& count) {
    return std::abs(static_cast<double>(count.value_or(0)));
  };
  double longest = 1;
  for (const Change& bucket : buckets) {
    longest = std::max({longest, length(bucket.before), length(bucket.after)});
  }
  const auto bar = [&](const std::optional<Wide>& count) {
    return std::string(static_cast<std::size_t>(std::ceil(width * length(count) / longest)), '@');
  };
  text += fmt::format("\n{}: {}\n", cell_text(difference.name, {buckets[0].cell.keys}),
                      difference.function);
  end_line(text, fmt::format(layout, "VALUES", "OLD", "", "NEW", "", "CHANGE"));
  for (const Change& bucket : buckets) {
    end_line(text, fmt::format(layout, range_text(*bucket.cell.bucket), bucket.before.value_or(0),
                               bar(bucket.before), bucket.after.value_or(0), bar(bucket.after),
                               bucket.is_none() ? "" : fmt::format("{:+}", bucket.amount())));
  }
}

void write_row(std::string& text, const Difference& difference, const Change& change,
               std::size_t key_count) {
  append_csv_cells(text, difference.name, change.cell.keys, key_count);
  // A cell that is in no histogram has no bounds either.
  using Limits = std::numeric_limits<std::int64_t>;
  const Range range = change.cell.bucket.value_or(Range{Limits::min(), Limits::max()});
  text += fmt::format(",{},{},{},{},{}\n",
                      range.low == Limits::min() ? "" : fmt::format("{}", range.low),
                      range.high == Limits::max() ? "" : fmt::format("{}", range.high),
                      value_text(change.before, ""), value_text(change.after, ""),
                      has_amount(difference, change) ? fmt::to_string(change.amount()) : "");
}

}  // namespace

std::vector<Difference> find_differences(const Snapshot& before, const Snapshot& after,
                                         bool only_changed) {
  std::vector<Difference> differences;
  for (const auto& [name, figures] : after) {
    if (const auto earlier = before.find(name); earlier != before.end()) {
      differences.push_back(
          {name, figures.function, ranked(pair_up(earlier->second, figures), only_changed)});
    }
  }
  std::erase_if(differences, [](const Difference& one) { return one.changes.empty(); });
  return differences;
}

std::string diff_text(const std::vector<Difference>& differences) {
  std::string text;
  for (const Difference& difference : differences) {
    if (!difference.changes[0].cell.bucket) {
      write_table(text, difference);
      continue;
    }
    for (const Changes buckets : split_by_keys(difference.changes)) {
      write_histogram(text, difference, buckets);
    }
  }
  return text.erase(0, 1);
}

std::string diff_csv(const std::vector<Difference>& differences, std::size_t key_count) {
  std::string text = "name";
  for (std::size_t i = 1; i <= key_count; ++i) {
    text += fmt::format(",key{}", i);
  }
  text += ",low,high,old,new,change\n";
  for (const Difference& difference : differences) {
    for (const Change& change : difference.changes) {
      write_row(text, difference, change, key_count);
    }
  }
  return text;
}

}  // namespace dtq::check
