#include "runtime/trace/live/app/switchboard.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "runtime/base/clock.h"
#include "runtime/base/error.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/live/app/description.h"
#include "runtime/trace/live/perf/process_tree.h"

namespace dtq::live::app {
namespace {

template <typename Item>
void add_new(std::vector<Item>& to, const std::vector<Item>& items) {
  for (const Item& item : items) {
    if (std::ranges::count(to, item) == 0) {
      to.push_back(item);
    }
  }
}

// As in a script, the parts that are left out are the first. "shop:order" is understood too.
bool matches(const std::string& selector, const Description& probe) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(selector, ':')) {
    parts.emplace_back(part.begin(), part.end());
  }
  if (parts.size() == 1) {
    return glob_matches(selector, probe.name) ||
           std::ranges::any_of(probe.keywords, [&](const std::string& word) {
             return glob_matches(selector, word);
           });
  }
  if (parts.size() == 2) {
    parts.insert(parts.begin() + 1, "");
  }
  if (parts.size() == 3) {
    parts.insert(parts.begin(), "");
  }
  return parts.size() == 4 &&
         pattern_matches({parts[0], parts[1], parts[2], parts[3]}, probe.probe());
}

std::vector<SharedArea> attach_areas(std::int32_t pid) {
  const std::vector<int> segments = segments_of(pid).value_or(std::vector<int>());
  std::vector<SharedArea> areas;
  for (const AreaFacts& facts : list_areas()) {
    if (std::optional<SharedArea> area = std::ranges::count(segments, facts.id) != 0
                                             ? SharedArea::attach(facts.id)
                                             : std::nullopt) {
      areas.push_back(std::move(*area));
    }
  }
  return areas;
}

}  // namespace

Switchboard::Switchboard(std::int32_t pid) : pid_(pid) {
  if (!TaskStatus(pid)) {
    throw Error(fmt::format("there is no process {}", pid));
  }
  require_reachable(pid);
  try {
    areas_ = attach_areas(pid);
  } catch (const Error& error) {
    throw Error(fmt::format("process {}: {}", pid, error.what()));
  }
  for (const Description& site : loaded_sites(pid)) {
    add(site);
  }
  if (areas_.empty() && !probes_.empty()) {
    throw Error(explain_lack_of_area(pid));
  }
  // A file may have lost its notes, or be unreadable.
  for (const SharedArea& area : areas_) {
    for (const SharedArea::Entry& entry : area.entries()) {
      add(entry.description);
    }
  }
  if (probes_.empty()) {
    throw Error(fmt::format("process {} has no probes of <dtq/probe.h>", pid));
  }
  std::ranges::sort(probes_, {}, &Description::key);
}

void Switchboard::add(const Description& site) {
  const auto probe = std::ranges::find(probes_, site.key(), &Description::key);
  if (probe != probes_.end()) {
    add_new(probe->keywords, site.keywords);
    add_new(probe->arguments, site.arguments);
  } else if (!site.is_internal()) {
    probes_.push_back(site);
  }
}

// Adding a probe to an area applies the reader's rules, as reaching it would.
std::vector<Switchboard::Switch> Switchboard::list() const {
  std::vector<Switch> switches;
  switches.reserve(probes_.size());
  for (const Description& probe : probes_) {
    switches.push_back({probe, std::ranges::any_of(areas_, [&](const SharedArea& area) {
                          return area.gate(area.add_probe(probe)) != probe::gate_off;
                        })});
  }
  return switches;
}

std::vector<Description> Switchboard::select(const std::string& selector) const {
  std::vector<Description> selected;
  std::vector<std::string> words;
  for (const Description& probe : probes_) {
    if (matches(selector, probe)) {
      selected.push_back(probe);
    }
    words.insert(words.end(), {probe.name, probe.probe().text()});
    add_new(words, probe.keywords);
  }
  if (selected.empty()) {
    const std::string hint = did_you_mean(selector, words);
    throw Error(
        fmt::format("`{}` is no probe or keyword of process {}; {}", selector, pid_,
                    hint.empty() ? fmt::format("`dtq probes -p {}` lists them", pid_) : hint));
  }
  return selected;
}

void Switchboard::set(const Description& probe, bool is_on) const {
  for (const SharedArea& area : areas_) {
    if (is_on && shared(area->kept_since) == 0) {
      if (!area.living_reader()) {
        shared(area->dropped) = 0;
      }
      shared(area->kept_since) = read_clock(CLOCK_MONOTONIC);
    }
    area.set_gate(area.add_probe(probe), is_on ? probe::gate_by_user : probe::gate_off);
    ++shared(area->changes);
  }
}

std::optional<std::int32_t> Switchboard::reader() const {
  for (const SharedArea& area : areas_) {
    if (const std::optional<std::int32_t> pid = area.living_reader()) {
      return pid;
    }
  }
  return std::nullopt;
}

}  // namespace dtq::live::app
