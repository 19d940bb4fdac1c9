#pragma once

#include <cstdint>
#include <string>

namespace dtq {

using ProbeId = std::uint32_t;

// provider:module:function:name. As a pattern, each part is a glob and an empty part matches all.
struct ProbeName {
  std::string provider;
  std::string module;
  std::string function;
  std::string name;

  std::string text() const;
  bool operator==(const ProbeName&) const = default;
};

// Shell-style matching with `*`, `?`, `[...]` and backslash. An empty glob matches everything.
bool glob_matches(const std::string& glob, const std::string& text);

bool pattern_matches(const ProbeName& pattern, const ProbeName& probe);

}  // namespace dtq
