#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "compiler/check/call_nodes.h"
#include "compiler/check/checker.h"
#include "compiler/check/process_provider.h"
#include "runtime/base/glob.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

constexpr std::array parts = {&ProbeName::provider, &ProbeName::module, &ProbeName::function,
                              &ProbeName::name};

// As in DTrace, nothing fires more often than 5,000 times a second.
constexpr Time shortest_tick = 200'000;

// A parameter can bring in a list, such as "%file,read". Gives it with each class spelt out.
std::string expand_calls(std::string_view list, const Location& where) {
  const bool is_negated = list.starts_with('!');
  std::vector<std::string> calls;
  for (const auto part : std::views::split(list.substr(is_negated ? 1 : 0), ',')) {
    const std::string call(part.begin(), part.end());
    if (!call.starts_with('%')) {
      if (call.empty() ||
          (is_literal(call) && !usual_calls().contains(call) && !parameters_of(call))) {
        fail(where, fmt::format("there is no system call `{}`", call),
             did_you_mean(call, {usual_calls().begin(), usual_calls().end()}));
      }
      calls.push_back(call);
    } else if (const std::optional<std::string> members = calls_of_class(call.substr(1))) {
      calls.push_back(*members);
    } else {
      fail(where, fmt::format("there is no class of calls `{}`", call),
           fmt::format("the classes are %{}", fmt::join(call_classes(), ", %")));
    }
  }
  return fmt::format("{}{}", is_negated ? "!" : "", fmt::join(calls, ","));
}

ProbeName split(const syntax::Name& description, LastPart last_part) {
  const auto last = static_cast<std::size_t>(last_part);
  const auto colons = static_cast<std::size_t>(std::ranges::count(description.text, ':'));
  if (colons > last) {
    fail(description.location, "this probe description has too many parts",
         "they are provider:module:function:name");
  }
  ProbeName pattern;
  std::size_t part = last - colons;
  for (const char next : description.text) {
    if (next == ':') {
      ++part;
    } else {
      pattern.*parts[part] += next;
    }
  }
  pattern.provider = without_process(pattern.provider);
  if (pattern.provider == "syscall" && pattern.function.find_first_of("%,!") != std::string::npos) {
    pattern.function = expand_calls(pattern.function, description.location);
  }
  // The kernel's own module, on Solaris and on macOS.
  constexpr std::array kernels = {"genunix", "unix", "mach_kernel"};
  constexpr std::array providers = {"syscall", "proc",    "sched",   "io",
                                    "vminfo",  "sysinfo", "lockstat"};
  if (std::ranges::count(kernels, pattern.module) != 0 &&
      std::ranges::count(providers, pattern.provider) != 0) {
    pattern.module = "vmlinux";
  }
  return pattern;
}

std::vector<ProbeId> matching(const ProbeName& pattern, const Catalogue& catalogue) {
  return Enabling{pattern}.matches_in(catalogue);
}

// A description that does match, and differs in the spelling of one part or by a missing colon.
std::optional<ProbeName> nearby_pattern(const ProbeName& pattern, const Catalogue& catalogue) {
  for (const auto part : parts) {
    ProbeName loosened = pattern;
    (loosened.*part).clear();
    std::vector<std::string> candidates;
    for (const ProbeId probe : matching(loosened, catalogue)) {
      candidates.push_back(catalogue[probe].name.*part);
    }
    if (const std::optional<std::string> closest = closest_name(pattern.*part, candidates)) {
      loosened.*part = *closest;
      return loosened;
    }
  }
  const std::vector<ProbeName> shifted = {
      {pattern.module, "", pattern.function, pattern.name},  // syscall:read:entry
      {pattern.function, "", "", pattern.name},              // syscall:entry
      {pattern.module, "", pattern.name, ""},                // syscall::read, and read
      {pattern.name, "", "", ""},                            // syscall
  };
  for (const ProbeName& other : shifted) {
    if (pattern.provider.empty() && !matching(other, catalogue).empty()) {
      return other;
    }
  }
  return std::nullopt;
}

}  // namespace

void Checker::announce(const Unit& unit) {
  for (const syntax::Item& item : unit.syntax.items) {
    if (const auto* clause = std::get_if<syntax::Clause>(&item)) {
      for (const syntax::Name& description : clause->descriptions) {
        announce(description, unit.last_part);
      }
    }
  }
}

void Checker::announce(const syntax::Name& description, LastPart last_part) {
  if (environment_.discovery == nullptr) {
    return;
  }
  const ProbeName pattern = split(description, last_part);
  try {
    if (environment_.discovery->discover(pattern)) {
      awaited_.push_back(pattern);
    }
  } catch (const Error& error) {
    obstacles_[pattern.text()] = {error.what()};
  }
}

tree::Description Checker::check_description(const syntax::Name& description, LastPart last_part) {
  const Catalogue& catalogue = environment_.catalogue;
  tree::Description result = {split(description, last_part), description.location};
  const std::string& text = description.text;
  const std::optional<ProbeId> id = parse_as<ProbeId>(text);
  // A bundled library's descriptions have not been announced.
  if (id || unit_->is_bundled_library) {
    discover_calls();
  }
  if (id && *id >= begin_probe && *id < catalogue.size()) {
    result.pattern = catalogue[*id].name;
  }

  add_tick(result);
  result.probes = matching(result.pattern, catalogue);
  return result;
}

bool Checker::may_fire(const tree::Description& description) const {
  return !description.probes.empty() || std::ranges::count(awaited_, description.pattern) != 0;
}

// A bundled library makes do with what the source can give.
void Checker::require_probes(std::span<const tree::Description> descriptions) const {
  if (unit_->is_bundled_library) {
    return;
  }
  const bool is_live = environment_.trace && environment_.trace->is_live;
  for (const tree::Description& description : descriptions) {
    const auto obstacle = obstacles_.find(description.pattern.text());
    if (obstacle != obstacles_.end() && options_.allow_unmatched_probes && is_live &&
        !description.pattern.name.starts_with("tick-")) {
      warnings_.add(description.location, obstacle->second.cause);
      continue;
    }
    refuse_if_obstructed(description);
    if (!may_fire(description) && !options_.allow_unmatched_probes) {
      refuse_unmatched(description, ", and -Z lets a description match none");
    }
  }
}

void Checker::refuse_if_obstructed(const tree::Description& description) const {
  if (const auto found = obstacles_.find(description.pattern.text()); found != obstacles_.end()) {
    fail(description.location, found->second.cause, found->second.hint);
  }
}

void Checker::add_tick(const tree::Description& description) {
  const ProbeName name = {"profile", "", "", description.pattern.name};
  Catalogue& catalogue = environment_.catalogue;
  if (!name.name.starts_with("tick-") || !pattern_matches(description.pattern, name) ||
      !is_literal(name.name)) {
    return;
  }
  const std::optional<Time> period = parse_interval(std::string_view(name.name).substr(5));
  if (!period) {
    obstacles_[description.pattern.text()] = {
        "this is no interval", "write tick-5s or tick-100ms, or a rate such as tick-10hz"};
    return;
  }
  if (*period < shortest_tick) {
    obstacles_[description.pattern.text()] = {"the shortest tick is 200us"};
    return;
  }
  const ProbeId probe = catalogue.add({name, catalogue.own_signature()});
  if (std::ranges::count(script_.ticks, probe, &Tick::probe) == 0) {
    script_.ticks.push_back({probe, *period});
  }
}

void Checker::refuse_unmatched(const tree::Description& description,
                               std::string_view way_out) const {
  discover_calls();
  const ProbeName& pattern = description.pattern;
  std::string hint;
  if (const std::optional<ProbeName> nearby = nearby_pattern(pattern, environment_.catalogue)) {
    hint = fmt::format("did you mean `{}`?", nearby->text());
  } else if (!environment_.trace) {
    hint = "without a trace there are only BEGIN, END, ERROR and tick-N; give one with -r";
  } else {
    hint = environment_.advice(pattern.name.starts_with("profile-") ? "profile" : pattern.provider);
    if (hint.empty() && !pattern.provider.empty() &&
        matching({pattern.provider, "", "", ""}, environment_.catalogue).empty()) {
      hint = fmt::format("it has no provider `{}`", pattern.provider);
    }
    hint += hint.empty() ? "" : "; ";
    hint += fmt::format("`dtq -l` lists a trace's probes{}", way_out);
  }
  fail(description.location,
       fmt::format("`{}` matches no probe{}", pattern.text(),
                   environment_.trace ? " in this " + environment_.trace->format : ""),
       hint);
}

}  // namespace dtq
