#include "driver/check/difference.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <span>
#include <tuple>
#include <utility>

#include "driver/formats/csv.h"
#include "driver/formats/markdown.h"
#include "runtime/base/output/visible_text.h"

namespace dtq::check {
namespace {

using Changes = std::span<const Change>;

// The changes that have the same keys: one, or a histogram's buckets.
std::vector<Changes> split_by_keys(Changes changes) {
  std::vector<Changes> groups;
  while (!changes.empty()) {
    const auto end = std::ranges::find_if(
        changes, [&](const Change& change) { return !change.cell.has_keys_of(changes[0].cell); });
    groups.emplace_back(changes.begin(), end);
    changes = {end, changes.end()};
  }
  return groups;
}

std::vector<Change> ranked(const std::vector<Change>& changes, bool only_changed) {
  const std::vector<Changes> groups = split_by_keys(changes);
  std::vector<std::pair<Amount, std::size_t>> order;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    Amount size = 0;
    for (const Change& change : groups[i]) {
      size = size + change.size();
    }
    const auto is_real = [](const Change& one) { return !one.is_none() && !one.may_be_noise(); };
    if (!only_changed || std::ranges::any_of(groups[i], is_real)) {
      order.emplace_back(size, i);
    }
  }
  std::ranges::sort(order, [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first > b.first : a.second < b.second;
  });
  std::vector<Change> result;
  for (const auto& [rank, group] : order) {
    result.insert(result.end(), groups[group].begin(), groups[group].end());
  }
  return result;
}

bool has_amount(const Difference& difference, const Change& change) {
  return (change.before && change.after) || difference.measure.counts_from_zero() ||
         difference.measure.is_leading_share();
}

bool is_among(const std::vector<ShareTable>& shares, const Difference& difference) {
  return difference.measure.is_among_shares &&
         std::ranges::count(shares, difference.measure.table, &ShareTable::name) > 0;
}

// The old value, the new one, the change, and that as a share or as a word.
std::array<std::string, 4> shown_change(const Difference& difference, const Change& change) {
  const Measure& measure = difference.measure;
  const auto shown = [&](const std::optional<Amount>& value) {
    return value ? measure.text_of(*value) : "-";
  };
  if (change.is_none()) {
    return {shown(change.before), shown(change.after)};
  }
  return {shown(change.before), shown(change.after),
          has_amount(difference, change) ? measure.text_of_change(change.amount()) : "",
          change.before && change.after ? change.percentage() : std::string(change.verb())};
}

bool has_intervals(const Difference& difference) {
  return std::ranges::any_of(difference.changes,
                             [](const Change& change) { return change.interval.has_value(); });
}

std::string interval_heading() {
  return fmt::format("{}% INTERVAL", confidence_percent);
}

std::string interval_cell(const Difference& difference, const Change& change) {
  return change.interval_text(difference.measure) + (change.may_be_noise() ? " (noise)" : "");
}

std::string title_of(const Difference& difference) {
  return is_of_table(difference.name)
             ? visible(difference.name)
             : fmt::format("@{}: {}", difference.name, difference.measure.function);
}

std::size_t most_keys(const Difference& difference) {
  std::size_t most = 0;
  for (const Change& change : difference.changes) {
    most = std::max(most, change.cell.keys.size());
  }
  return most;
}

void end_line(std::string& text, std::string_view line) {
  text += line.substr(0, line.find_last_not_of(' ') + 1);
  text += '\n';
}

void write_table(std::string& text, const Difference& difference) {
  constexpr auto layout = "{:>12} {:>12} {:>12} {:>10}  {}";
  text += fmt::format("\n{}\n", title_of(difference));
  std::string keys = visible(fmt::to_string(fmt::join(difference.measure.key_names, ", ")));
  keys = keys.empty() && most_keys(difference) > 0 ? "KEYS" : keys;
  const bool shows_intervals = has_intervals(difference);
  const auto after_interval = [&](const std::string& interval, const std::string& rest) {
    return shows_intervals ? fmt::format("{:<28}  {}", interval, rest) : rest;
  };
  end_line(text, fmt::format(layout, "OLD", "NEW", "CHANGE", "",
                             after_interval(interval_heading(), keys)));
  for (const Change& change : difference.changes) {
    const auto [before, after, amount, share] = shown_change(difference, change);
    end_line(text, fmt::format(layout, before, after, amount, share,
                               after_interval(interval_cell(difference, change),
                                              keys_text(change.cell.keys))));
  }
}

// Both sides have one scale, and no count is too small to show.
void write_histogram(std::string& text, const Difference& difference, Changes buckets) {
  constexpr auto layout = "{} {:>9} |{:<16} {:>9} |{:<16} {:>9}  {}";
  constexpr double width = 16;
  const auto length = [](const std::optional<Amount>& count) {
    return std::abs(count.value_or(0).real());
  };
  double longest = 1;
  std::size_t widest = 22;
  for (const Change& bucket : buckets) {
    widest = std::max(widest, bucket.cell.bucket->text().size());
    longest = std::max({longest, length(bucket.before), length(bucket.after)});
  }
  const auto bar = [&](const std::optional<Amount>& count) {
    return std::string(static_cast<std::size_t>(std::ceil(width * length(count) / longest)), '@');
  };
  text += fmt::format("\n{}: {}\n", cell_text(difference.name, {buckets[0].cell.keys}),
                      difference.measure.function);
  const auto label = [&](std::string_view bounds) { return fmt::format("{:>{}}", bounds, widest); };
  end_line(text, fmt::format(layout, label("VALUES"), "OLD", "", "NEW", "", "CHANGE",
                             has_intervals(difference) ? interval_heading() : ""));
  for (const Change& bucket : buckets) {
    const std::string amount = difference.measure.text_of_change(bucket.amount());
    end_line(text, fmt::format(layout, label(bucket.cell.bucket->text()),
                               bucket.before.value_or(0).text(), bar(bucket.before),
                               bucket.after.value_or(0).text(), bar(bucket.after),
                               bucket.is_none() ? "" : amount, interval_cell(difference, bucket)));
  }
}

void write_markdown(std::string& text, const Difference& difference) {
  const Measure& measure = difference.measure;
  std::vector<Value> sample = difference.changes[0].cell.keys;
  sample.resize(most_keys(difference), "");
  std::vector<MarkdownColumn> columns = markdown_key_columns(sample);
  for (std::size_t i = 0; i < measure.key_names.size(); ++i) {
    columns[i].name = measure.key_names[i];
  }
  if (measure.is_histogram()) {
    columns.push_back({"values", true});
  }
  columns.insert(columns.end(), {{"old", true}, {"new", true}, {"change", true}, {"", true}});
  const bool shows_intervals = has_intervals(difference);
  if (shows_intervals) {
    columns.push_back({fmt::format("{}% interval", confidence_percent)});
  }
  text += fmt::format("\n{}\n\n{}", code_span(title_of(difference)), markdown_heading(columns));
  for (const Change& change : difference.changes) {
    std::vector<std::string> cells;
    std::ranges::transform(change.cell.keys, std::back_inserter(cells), markdown_cell);
    cells.resize(sample.size());
    if (change.cell.bucket) {
      cells.push_back(change.cell.bucket->text());
    }
    std::ranges::move(shown_change(difference, change), std::back_inserter(cells));
    if (shows_intervals) {
      cells.push_back(interval_cell(difference, change));
    }
    text += markdown_row(cells);
  }
}

void write_row(std::string& text, const Difference& difference, const Change& change,
               std::size_t key_count, bool with_intervals) {
  append_csv_cells(text, difference.name, change.cell.keys, key_count);
  const auto plain = [](const std::optional<Amount>& value) {
    return value ? value->portable_text() : "";
  };
  text += fmt::format(",{},{},{},{}", change.cell.bucket ? csv_bounds(*change.cell.bucket) : ",",
                      plain(change.before), plain(change.after),
                      has_amount(difference, change) ? plain(change.amount()) : "");
  if (const std::optional<Interval>& interval = change.interval) {
    text += fmt::format(",{},{},{},{:d}", plain(interval->low), plain(interval->high),
                        interval->is_percent ? "percent" : "amount", change.may_be_noise());
  } else if (with_intervals) {
    text += ",,,,0";
  }
  text += '\n';
}

}  // namespace

std::vector<Difference> find_differences(const Snapshot& before, const Snapshot& after,
                                         const Spread& spread, bool only_changed) {
  std::vector<Difference> differences;
  for (const auto& [name, figures] : after) {
    if (const auto earlier = before.find(name); earlier != before.end()) {
      std::vector<Change> changes = pair_up(earlier->second, figures);
      spread.weigh(name, changes);
      differences.push_back({name, figures.measure, ranked(changes, only_changed)});
    }
  }
  std::erase_if(differences, [](const Difference& one) { return one.changes.empty(); });
  std::ranges::sort(differences, {}, [](const Difference& one) {
    return std::tuple(!one.measure.is_leading_share(), !is_of_table(one.name),
                      std::string_view(one.name));
  });
  return differences;
}

std::string diff_text(const std::vector<ShareTable>& shares,
                      const std::vector<Difference>& differences) {
  std::string text;
  for (const ShareTable& table : shares) {
    text += share_text(table);
  }
  for (const Difference& difference : differences) {
    if (is_among(shares, difference)) {
      continue;
    }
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

std::string diff_markdown(const std::vector<ShareTable>& shares,
                          const std::vector<Difference>& differences) {
  std::string text;
  for (const ShareTable& table : shares) {
    text += share_markdown(table);
  }
  for (const Difference& difference : differences) {
    if (!is_among(shares, difference)) {
      write_markdown(text, difference);
    }
  }
  return text;
}

std::string diff_csv(const std::vector<Difference>& differences, std::size_t key_count,
                     bool with_intervals) {
  for (const Difference& difference : differences) {
    key_count = std::max(key_count, most_keys(difference));
  }
  std::string text = "name";
  for (std::size_t i = 1; i <= key_count; ++i) {
    text += fmt::format(",key{}", i);
  }
  text += ",low,high,old,new,change";
  text += with_intervals ? ",interval_low,interval_high,interval_unit,may_be_noise\n" : "\n";
  for (const Difference& difference : differences) {
    for (const Change& change : difference.changes) {
      write_row(text, difference, change, key_count, with_intervals);
    }
  }
  return text;
}

}  // namespace dtq::check
