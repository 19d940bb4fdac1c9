#include "driver/check/allowances.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "runtime/base/error.h"

namespace dtq::check {
namespace {

constexpr auto names = std::to_array<std::string_view>(
    {"lost-events", "damaged-input", "faults", "truncated-values", "no-events", "early-exit",
     "timeout", "command-failure", "other-source"});

}  // namespace

std::string_view name_of(Concern concern) {
  return names.at(static_cast<std::size_t>(concern));
}

void Allowances::add(std::string_view list) {
  for (const auto part : std::views::split(list, ',')) {
    const std::string_view item(part.begin(), part.end());
    if (constexpr std::string_view start = "no-events="; item.starts_with(start) && item != start) {
      allowed_.emplace(Concern::no_events, item.substr(start.size()));
    } else if (const auto* name = std::ranges::find(names, item); name != names.end()) {
      allowed_.emplace(static_cast<Concern>(name - names.begin()), "");
    } else {
      throw Error(fmt::format("--allow takes {}, not `{}`", fmt::join(names, ", "), item));
    }
  }
}

}  // namespace dtq::check
