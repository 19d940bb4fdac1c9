#include "runtime/abi/probe.h"

#include <fnmatch.h>

#include <algorithm>

namespace dtq {

std::string ProbeName::text() const {
  return provider + ':' + module + ':' + function + ':' + name;
}

bool glob_matches(const std::string& glob, const std::string& text) {
  // Each description is tried on each probe, and most differ from the first character on.
  std::size_t same = 0;
  const auto is_plain = [](char c) { return c != '*' && c != '?' && c != '[' && c != '\\'; };
  while (same < glob.size() && is_plain(glob[same])) {
    if (same == text.size() || glob[same] != text[same]) {
      return false;
    }
    ++same;
  }
  if (same == glob.size()) {
    return same == 0 || same == text.size();
  }
  return glob == text || fnmatch(glob.c_str(), text.c_str(), 0) == 0;
}

bool module_matches(const std::string& glob, const std::string& module) {
  if (glob_matches(glob, module)) {
    return true;
  }
  const std::size_t suffix = module.find(".so");
  if (suffix == std::string::npos) {
    return glob == "a.out" && !module.empty() && module != "vmlinux";
  }
  for (std::size_t end = suffix; end != std::string::npos; end = module.find('.', end + 1)) {
    if (glob_matches(glob, module.substr(0, end))) {
      return true;
    }
  }
  return false;
}

// "open*,close" is any of those calls, and "!open*,close" is all others.
static bool calls_match(const std::string& list, const std::string& call) {
  const bool is_negated = list.starts_with('!');
  for (std::size_t at = is_negated ? 1 : 0; at <= list.size();) {
    const std::size_t end = std::min(list.find(',', at), list.size());
    if (glob_matches(list.substr(at, end - at), call)) {
      return !is_negated;
    }
    at = end + 1;
  }
  return is_negated;
}

bool pattern_matches(const ProbeName& pattern, const ProbeName& probe) {
  const auto is_list = [&] {
    return std::ranges::any_of(pattern.function, [](char c) { return c == ',' || c == '!'; }) &&
           pattern.provider == "syscall";
  };
  return glob_matches(pattern.name, probe.name) &&
         (is_list() ? calls_match : glob_matches)(pattern.function, probe.function) &&
         glob_matches(pattern.provider, probe.provider) &&
         module_matches(pattern.module, probe.module);
}

}  // namespace dtq
