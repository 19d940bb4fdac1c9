#include "runtime/base/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace dtq {
namespace {

// Insertions, deletions, substitutions and swaps of neighbours. Letter case costs nothing.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  const auto same = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t substitution = above[j - 1] + (same(from[i - 1], to[j - 1]) ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, substitution});
      if (i > 1 && j > 1 && same(from[i - 1], to[j - 2]) && same(from[i - 2], to[j - 1])) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> closest_name(std::string_view name,
                                        const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_name = 100;
  if (name.size() > longest_name) {
    return std::nullopt;
  }
  std::optional<std::string> best;
  std::size_t limit = (name.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate == name || candidate.size() > longest_name) {
      continue;
    }
    if (const std::size_t distance = edit_distance(name, candidate); distance < limit) {
      best = candidate;
      limit = distance;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view name, const std::vector<std::string>& candidates) {
  const std::optional<std::string> closest = closest_name(name, candidates);
  return closest ? fmt::format("did you mean `{}`?", *closest) : "";
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    c = static_cast<char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
  }
  return lowered;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace dtq
