#include "driver/check/tolerances.h"

#include <dtq/status.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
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

std::optional<Amount> parse_absolute(std::string_view text) {
  if (const std::optional<std::uint64_t> count =
          text.ends_with('s') ? parse_interval(text) : parse_count(text)) {
    return *count;
  }
  double real = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, real, std::chars_format::fixed);
  const bool is_valid = error == std::errc() && end == last && std::isfinite(real) && real > 0;
  return is_valid ? std::optional<Amount>(real) : std::nullopt;
}

Amount limit_for(const Tolerance& tolerance, const Change& change) {
  constexpr int million = 1'000'000;
  const Amount base = change.before.value_or(0).magnitude();
  if (!change.amount().is_real()) {
    return std::max<Amount>(tolerance.absolute, base.integer() * tolerance.millionths / million);
  }
  const double limit = std::max(tolerance.absolute.real(),
                                base.real() * static_cast<double>(tolerance.millionths) / million);
  // As doubles, 1.1 is a little more than 10% above 1.
  const double rounding = 4 * std::numeric_limits<double>::epsilon() * (base.real() + limit);
  return limit > 0 ? limit + rounding : 0;
}

bool add_amount(Tolerance& tolerance, std::string_view amount) {
  tolerance.is_given = true;
  if (amount == "any") {
    tolerance.is_any = true;
    return true;
  }
  if (amount.starts_with('+')) {
    tolerance.may_shrink = true;
    amount.remove_prefix(1);
  }
  if (amount.ends_with('%')) {
    const std::optional<std::uint64_t> share =
        parse_millionths(amount.substr(0, amount.size() - 1));
    tolerance.millionths = share.value_or(0);
    return share.has_value();
  }
  const std::optional<Amount> absolute = parse_absolute(amount);
  tolerance.absolute = absolute.value_or(0);
  return absolute.has_value();
}

}  // namespace

bool Tolerance::admits(const Change& change, bool counts_from_zero) const {
  if (change.interval && !is_given) {
    return Tolerance{.millionths = drift_percent * 10'000, .is_given = true}.admits(
        change, counts_from_zero);
  }
  const bool is_less = change.before && (!change.after || change.amount() < 0);
  if (is_any || change.is_none() || change.may_be_noise() || (may_shrink && is_less)) {
    return true;
  }
  if (!change.amount().is_finite()) {
    return false;
  }
  const Amount limit = limit_for(*this, change);
  const bool has_both = change.before && change.after;
  return change.size() <= limit && (has_both || (counts_from_zero && limit > 0));
}

void Tolerances::add(std::string_view text) {
  Tolerance* tolerance = &general_;
  std::string_view amount = text;
  if (const std::size_t equals = text.rfind('='); equals != std::string_view::npos) {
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

bool Tolerances::covers(std::string_view given, std::string_view name) {
  return given == name ||
         (given.ends_with(".*") && name.starts_with(given.substr(0, given.size() - 1)));
}

const Tolerance& Tolerances::operator[](const std::string& name) const {
  auto own = named_.find(name);
  if (own == named_.end()) {
    own =
        std::ranges::find_if(named_, [&](const auto& entry) { return covers(entry.first, name); });
  }
  return own != named_.end() ? own->second : general_;
}

}  // namespace dtq::check
