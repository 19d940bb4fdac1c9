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

// By the script, and not merely by a library.
bool is_named(Trace& trace, ProbeId probe) {
  return std::ranges::any_of(trace.filter().plan().enablings, [&](const Enabling& enabling) {
    return !enabling.is_library && enabling.matches(trace.catalogue()[probe]);
  });
}

// Whether the description matches some of the trace's probes, and none of them fired.
bool is_silent(Trace& trace, const Enabling& enabling) {
  const Catalogue& catalogue = trace.catalogue();
  bool has_match = false;
  for (ProbeId probe = 0; probe < catalogue.size(); ++probe) {
    if (catalogue[probe].signature != catalogue.own_signature() &&
        enabling.matches(catalogue[probe])) {
      if (trace.filter()[probe].occurrences > 0) {
        return false;
      }
      has_match = true;
    }
  }
  return has_match;
}

// Names the functions that did fire, that the script does not ask for and that resemble the
// pattern's. Live, nothing else is seen to fire, so it names those that may have fired in its
// place.
std::string hint_at_relatives(Trace& trace, const ProbeName& pattern) {
  const bool is_live = trace.info().is_live;
  ProbeName any_function = pattern;
  any_function.function.clear();
  std::vector<std::string> found;
  for (ProbeId probe = 0; probe < trace.catalogue().size(); ++probe) {
    const ProbeName& name = trace.catalogue()[probe].name;
    const bool is_likely = is_live ? supersedes(name.function, pattern.function)
                                   : trace.filter()[probe].occurrences > 0;
    if (!is_likely || name.function.empty() || !pattern_matches(any_function, name) ||
        stem_of(name.function) != stem_of(pattern.function)) {
      continue;
    }
    if (!is_named(trace, probe) && std::ranges::count(found, name.function) == 0) {
      found.push_back(name.function);
    } else if (is_named(trace, probe) && trace.filter()[probe].occurrences > 0) {
      return "";  // the script knows of the call's other forms
    }
  }
  if (found.empty()) {
    const std::string advice = is_live ? trace.source().advice(pattern.text()) : "";
    return advice.empty() ? "" : "; " + advice;
  }
  return is_live ? fmt::format("; programs may call `{}` instead", fmt::join(found, "` or `"))
                 : fmt::format(", but `{}` did", fmt::join(found, "` and `"));
}

}  // namespace

bool has_any_fired(Trace& trace) {
  for (ProbeId probe = 0; probe < trace.catalogue().size(); ++probe) {
    if (trace.filter()[probe].occurrences > 0 && is_named(trace, probe)) {
      return true;
    }
  }
  return false;
}

std::vector<std::string> explain_silence(Trace& trace, bool tells_of_absent) {
  std::vector<std::string> messages;
  for (const Enabling& enabling : trace.filter().plan().enablings) {
    const bool is_quiet = !enabling.is_library && is_silent(trace, enabling);
    const std::string hint = is_quiet ? hint_at_relatives(trace, enabling.pattern) : "";
    const bool is_told = is_quiet ? !hint.empty() || !has_any_fired(trace)
                                  : tells_of_absent && !enabling.is_library &&
                                        enabling.matches_in(trace.catalogue()).empty();
    const std::string message = fmt::format("`{}` never fired{}", enabling.pattern.text(), hint);
    if (is_told && std::ranges::count(messages, message) == 0) {
      messages.push_back(message);
    }
  }
  return messages;
}

}  // namespace dtq
