#include "runtime/base/output/units.h"

#include <fmt/core.h>

namespace dtq {
namespace {

Wide magnitude(Wide number) {
  return number < 0 ? -number : number;
}

// The magnitude of a quotient, in units of its last decimal. Halves are rounded up.
Wide scaled_quotient(Wide dividend, Wide divisor, Word decimals) {
  for (; decimals > 0; --decimals) {
    dividend *= 10;
  }
  return (magnitude(dividend) + (magnitude(divisor) / 2)) / magnitude(divisor);
}

}  // namespace

std::string decimal_text(Wide dividend, Wide divisor, Word decimals) {
  const Wide scaled = scaled_quotient(dividend, divisor, decimals);
  std::string digits = fmt::format("{:0{}}", scaled, decimals + 1);
  if (decimals > 0) {
    digits.insert(digits.size() - decimals, ".");
  }
  return scaled != 0 && (dividend < 0) != (divisor < 0) ? "-" + digits : digits;
}

std::string unit_text(Wide number, std::span<const ShownUnit> units) {
  const ShownUnit* unit = units.data();
  while (unit != &units.back() &&
         scaled_quotient(number, unit->size, 0) * unit->size >= (unit + 1)->size) {
    ++unit;
  }
  Word decimals = unit->size == 1 ? 0 : 2;
  while (decimals > 0 && scaled_quotient(number, unit->size, decimals) >= 1000) {
    --decimals;
  }
  return decimal_text(number, unit->size, decimals) + unit->name;
}

}  // namespace dtq
