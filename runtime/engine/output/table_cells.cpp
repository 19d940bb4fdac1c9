#include "runtime/engine/output/table_cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/base/output/real_text.h"
#include "runtime/base/output/units.h"

namespace dtq {
namespace {

using Form = ColumnSpec::Form;

constexpr int most_plain_decimals = 6;
constexpr Wide second = 1'000'000'000;

// Past these, a double is shown with an exponent.
bool is_huge(double real) {
  return std::abs(real) >= 1e18;
}

bool is_tiny(double real) {
  return real != 0 && std::abs(real) < 1e-4;
}

// Halves are rounded away from zero, as they are for integers.
std::string fixed_text(double real, int decimals) {
  const double scale = std::pow(10.0, decimals);
  const double rounded = std::abs(real * scale) < 1e15 ? std::round(real * scale) / scale : real;
  return is_huge(real) ? fmt::format("{:.3g}", real)
                       : fmt::format("{:.{}f}", rounded == 0 ? 0 : rounded, decimals);
}

std::string integer_text(Wide number, const ColumnSpec& column, int decimals) {
  switch (column.form) {
    case Form::duration:
      return unit_text(number, shown_time_units);
    case Form::size:
      return unit_text(number, shown_size_units);
    case Form::seconds:
      return decimal_text(number, second, column.decimals);
    case Form::percent:
      return decimal_text(number, 1, column.decimals) + '%';
    case Form::decimal:
      return decimal_text(number, 1, column.decimals);
    default:
      return decimals == 0 ? fmt::format("{}", number) : decimal_text(number, 1, decimals);
  }
}

std::string real_in_units(double real, std::span<const ShownUnit> units) {
  if (is_huge(real)) {
    return fmt::format("{:.3g}{}", real / static_cast<double>(units.back().size),
                       units.back().name);
  }
  return std::abs(real) < 100 ? fmt::format("{:.3g}{}", real, units[0].name)
                              : unit_text(std::llround(real), units);
}

std::string finite_text(double real, const ColumnSpec& column, int decimals) {
  switch (column.form) {
    case Form::duration:
      return real_in_units(real, shown_time_units);
    case Form::size:
      return real_in_units(real, shown_size_units);
    case Form::seconds:
      return fixed_text(real / static_cast<double>(second), column.decimals);
    case Form::percent:
      return fixed_text(real, column.decimals) + '%';
    case Form::decimal:
      return fixed_text(real, column.decimals);
    case Form::key:
      return real_text(real);
    default:
      return is_tiny(real) ? fmt::format("{:.3g}", real) : fixed_text(real, decimals);
  }
}

}  // namespace

int decimals_for(const Value& value) {
  const auto* real = std::get_if<double>(&value);
  if (real == nullptr || !std::isnormal(*real) || is_tiny(*real) || is_huge(*real)) {
    return 0;
  }
  const auto magnitude = static_cast<int>(std::floor(std::log10(std::abs(*real))));
  const int most = std::clamp(2 - magnitude, 2, most_plain_decimals);
  const std::string digits = fixed_text(*real, most);
  return static_cast<int>(digits.find_last_not_of('0') - digits.find('.'));
}

std::string number_text(const Value& number, const ColumnSpec& column, int decimals) {
  if (const auto* real = std::get_if<double>(&number)) {
    return std::isfinite(*real) ? finite_text(*real, column, decimals) : real_text(*real);
  }
  const auto* integer = std::get_if<std::int64_t>(&number);
  return integer_text(integer != nullptr ? Wide{*integer} : Wide{std::get<std::uint64_t>(number)},
                      column, column.form == Form::number ? decimals : 0);
}

}  // namespace dtq
