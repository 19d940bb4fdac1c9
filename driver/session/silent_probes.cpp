#include "driver/session/silent_probes.h"

#include <fmt/format.h>

#include <algorithm>

namespace dtq {
namespace {

// What is left of a system call's name without the affixes of its later versions, so that open,
// openat and openat2 all give "open", and stat, fstat, newfstatat and statx all give "stat".
std::string_view stem_of(std::string_view call) {
  for (const std::string_view suffix :
       {"_time64", "64", "32", "2", "3", "4", "6", "1", "at", "v", "x"}) {
    if (call.ends_with(suffix) && call.size() >= suffix.size() + 3) {
      call.remove_suffix(suffix.size());
    }
  }
  for (const std::string_view prefix : {"new", "rt_", "clock_", "f", "l", "p", "v"}) {
    if (call.starts_with(prefix) && call.size() >= prefix.size() + 4) {
      call.remove_prefix(prefix.size());
    }
  }
  return call == "fork" ? "clone" : call;
}

// The C library has long made these calls where a program asks for the older one.
bool supersedes(std::string_view call, std::string_view older) {
  const bool is_at_form = call.ends_with("at") || call.ends_with("at2") || call == "statx";
  return (is_at_form && older.find("at", 3) == std::string_view::npos) ||
         (older == "fork" && call.starts_with("clone"));
}

class SilenceFinder {
 public:
  SilenceFinder(const Catalogue& catalogue, ProbeFilter& filter, bool is_live)
      : catalogue_(catalogue), filter_(filter), is_live_(is_live) {}

  // Whether the description matches some of the trace's probes, and none of them fired.
  bool is_silent(const Enabling& enabling) {
    bool has_match = false;
    for (ProbeId probe = 0; probe < catalogue_.size(); ++probe) {
      if (catalogue_[probe].signature != catalogue_.own_signature() &&
          enabling.matches(catalogue_[probe])) {
        if (filter_[probe].occurrences > 0) {
          return false;
        }
        has_match = true;
      }
    }
    return has_match;
  }

  // The functions that did fire, that the script does not ask for and that resemble the pattern's.
  // Live, nothing else is seen to fire, so those are given that may have fired in its place.
  std::vector<std::string> relatives(const ProbeName& pattern) {
    ProbeName any_function = pattern;
    any_function.function.clear();
    std::vector<std::string> found;
    for (ProbeId probe = 0; probe < catalogue_.size(); ++probe) {
      const ProbeName& name = catalogue_[probe].name;
      const bool is_likely =
          is_live_ ? supersedes(name.function, pattern.function) : filter_[probe].occurrences > 0;
      if (is_likely && !is_named(probe) && !name.function.empty() &&
          pattern_matches(any_function, name) &&
          stem_of(name.function) == stem_of(pattern.function) &&
          std::ranges::count(found, name.function) == 0) {
        found.push_back(name.function);
      }
    }
    return found;
  }

  bool has_any_fired() {
    for (ProbeId probe = 0; probe < catalogue_.size(); ++probe) {
      if (filter_[probe].occurrences > 0 && is_named(probe)) {
        return true;
      }
    }
    return false;
  }

 private:
  // By the script, and not merely by a library.
  bool is_named(ProbeId probe) const {
    return std::ranges::any_of(filter_.plan().enablings, [&](const Enabling& enabling) {
      return !enabling.is_library && enabling.matches(catalogue_[probe]);
    });
  }

  const Catalogue& catalogue_;
  ProbeFilter& filter_;
  bool is_live_;
};

}  // namespace

bool has_any_fired(const Catalogue& catalogue, ProbeFilter& filter) {
  return SilenceFinder(catalogue, filter, false).has_any_fired();
}

std::vector<std::string> explain_silent_probes(const Catalogue& catalogue, ProbeFilter& filter,
                                               bool is_live) {
  SilenceFinder finder(catalogue, filter, is_live);
  std::vector<std::string> messages;
  for (const Enabling& enabling : filter.plan().enablings) {
    if (enabling.is_library || !finder.is_silent(enabling)) {
      continue;
    }
    const std::vector<std::string> relatives = finder.relatives(enabling.pattern);
    std::string message = fmt::format("`{}` never fired", enabling.pattern.text());
    if (!relatives.empty()) {
      message +=
          is_live ? fmt::format("; programs may call `{}` instead", fmt::join(relatives, "` or `"))
                  : fmt::format(", but `{}` did", fmt::join(relatives, "` and `"));
    }
    if ((!relatives.empty() || !finder.has_any_fired()) &&
        std::ranges::count(messages, message) == 0) {
      messages.push_back(message);
    }
  }
  return messages;
}

std::vector<std::string> explain_absent_probes(const Catalogue& catalogue,
                                               const CapturePlan& plan) {
  std::vector<std::string> messages;
  for (const Enabling& enabling : plan.enablings) {
    const std::string message = fmt::format("`{}` never fired", enabling.pattern.text());
    if (!enabling.is_library && enabling.matches_in(catalogue).empty() &&
        std::ranges::count(messages, message) == 0) {
      messages.push_back(message);
    }
  }
  return messages;
}

}  // namespace dtq
