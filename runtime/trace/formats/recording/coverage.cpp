#include "runtime/trace/formats/recording/coverage.h"

#include <algorithm>

#include "runtime/base/glob.h"

namespace dtq::recording {
namespace {

bool includes(const std::string& outer, const std::string& inner) {
  return outer.empty() || outer == "*" || outer == inner ||
         (is_literal(inner) && glob_matches(outer, inner));
}

bool includes(const ProbeName& outer, const ProbeName& inner) {
  const bool are_samples = outer.name.starts_with("profile-") && inner.name.starts_with("profile-");
  // Whoever names a function or an event has one module in mind.
  const bool is_same_module =
      includes(outer.module, inner.module) ||
      (inner.module.empty() && (is_literal(inner.function) || is_literal(inner.name)));
  const bool is_same_provider =
      includes(outer.provider == "sdt" ? "event" : outer.provider, inner.provider);
  return are_samples ||
         (is_same_provider && is_same_module && includes(outer.function, inner.function) &&
          includes(outer.name, inner.name));
}

}  // namespace

bool is_covered(const ProbeName& pattern, std::span<const ProbeName> recorded) {
  if (std::ranges::any_of(recorded, [&](const ProbeName& one) { return includes(one, pattern); })) {
    return true;
  }
  // A function has two probes.
  ProbeName entry = pattern;
  ProbeName exit = pattern;
  entry.name = "entry";
  exit.name = "return";
  return pattern.name.empty() && is_covered(entry, recorded) && is_covered(exit, recorded);
}

}  // namespace dtq::recording
