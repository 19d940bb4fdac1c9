#include "driver/check/tolerances.h"

#include <dtq/status.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "runtime/abi/options.h"

namespace dtq::check {
namespace {

std::optional<std::uint64_t> parse_count(std::string_view text) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

// A percentage has up to four decimals, and is worked with exactly: 110 is within 10% of 100.
std::optional<std::uint64_t> parse_millionths(std::string_view percent) {
  constexpr std::size_t most_decimals = 4;
  const std::string_view whole = percent.substr(0, percent.find('.'));
  std::string decimals(percent.substr(std::min(whole.size() + 1, percent.size())));
  if (whole.empty() || whole.size() > 9 || decimals.size() > most_decimals) {
    return std::nullopt;
  }
  decimals.resize(most_decimals, '0');
  return parse_count(std::string(whole) + decimals);
}

bool add_amount(Tolerance& tolerance, std::string_view amount) {
  if (amount == "any") {
    tolerance.is_any = true;
    return true;
  }
  if (amount.starts_with('+')) {
    tolerance.may_shrink = true;
    amount.remove_prefix(1);
  }
  std::optional<std::uint64_t> value;
  if (amount.ends_with('%')) {
    value = parse_millionths(amount.substr(0, amount.size() - 1));
    tolerance.millionths = value.value_or(0);
  } else {
    value = amount.ends_with('s') ? parse_interval(amount) : parse_count(amount);
    tolerance.absolute = value.value_or(0);
  }
  return value.has_value();
}

}  // namespace

bool Tolerance::admits(const Change& change, bool counts_from_zero) const {
  const bool is_less = change.before && (!change.after || change.amount() < 0);
  if (is_any || change.is_none() || (may_shrink && is_less)) {
    return true;
  }
  const Wide base = change.before.value_or(0);
  const Wide limit = std::max(Wide{absolute}, (base < 0 ? -base : base) * millionths / 1'000'000);
  const bool has_both = change.before && change.after;
  return change.size() <= limit && (has_both || (counts_from_zero && limit > 0));
}

void Tolerances::add(std::string_view text) {
  Tolerance* tolerance = &general_;
  std::string_view amount = text;
  if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
    const std::size_t start = text.starts_with('@') ? 1 : 0;
    tolerance = &named_[std::string(text.substr(start, equals - start))];
    amount.remove_prefix(equals + 1);
  }
  if (!add_amount(*tolerance, amount)) {
    throw UsageError(
        fmt::format("`{}` is no tolerance; write one such as 5, 2ms, 10%, +10% or any, "
                    "perhaps after `@name=`",
                    text));
  }
}

const Tolerance& Tolerances::operator[](const std::string& aggregation) const {
  const auto own = named_.find(aggregation);
  return own != named_.end() ? own->second : general_;
}

}  // namespace dtq::check
