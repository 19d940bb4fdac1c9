#include "driver/formats/amount.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "runtime/base/output/json.h"
#include "runtime/base/output/real_text.h"

namespace dtq {
namespace {

using Limits = std::numeric_limits<std::int64_t>;
constexpr double infinity = std::numeric_limits<double>::infinity();

}  // namespace

std::optional<Amount> Amount::in(const Value& value) {
  return std::visit(
      []<typename Held>(const Held& held) -> std::optional<Amount> {
        if constexpr (std::is_arithmetic_v<Held>) {
          return held;
        } else {
          return std::nullopt;
        }
      },
      value);
}

bool Amount::is_finite() const {
  return std::isfinite(real());
}

bool Amount::is_nan() const {
  return std::isnan(real());
}

Value Amount::value() const {
  if (!real_ && fits_signed(integer_)) {
    return static_cast<std::int64_t>(integer_);
  }
  return !real_ && fits_unsigned(integer_) ? Value(static_cast<std::uint64_t>(integer_)) : real();
}

std::string Amount::text() const {
  return real_ ? real_text(*real_) : fmt::format("{}", integer_);
}

std::string Amount::portable_text() const {
  return is_finite() ? text() : std::string(name_of_non_finite(real()));
}

void Amount::write_json(Json& json) const {
  real_ ? json.write(*real_) : json.write(integer_);
}

Amount Amount::operator+(const Amount& other) const {
  return real_ || other.real_ ? Amount(real() + other.real()) : Amount(integer_ + other.integer_);
}

Amount Amount::operator-(const Amount& other) const {
  return real_ || other.real_ ? Amount(real() - other.real()) : Amount(integer_ - other.integer_);
}

std::weak_ordering Amount::operator<=>(const Amount& other) const {
  if (!real_ && !other.real_) {
    return integer_ <=> other.integer_;
  }
  if (is_nan() || other.is_nan()) {
    return is_nan() <=> other.is_nan();
  }
  // A long double holds any integer of 64 bits.
  const auto exact = [](const Amount& amount) {
    return amount.real_ ? *amount.real_ : static_cast<long double>(amount.integer_);
  };
  return std::weak_order(exact(*this), exact(other));
}

Bounds Bounds::of(const Bin& bin) {
  if (bin.range) {
    return {bin.range->low, bin.range->high};
  }
  const auto bound = [&](Word bits) { return widen(bits, bits < 0 && !bin.is_unsigned); };
  return {bound(bin.low), bound(bin.high)};
}

bool Bounds::has_low() const {
  return low.is_real() ? low != -infinity : low != Limits::min();
}

bool Bounds::has_high() const {
  return high.is_real() ? high != infinity : high != Limits::max();
}

std::string Bounds::text() const {
  // What quantize() of doubles takes to be as good as 0.
  if (constexpr double least = 0x1p-32; low == -least && high == least) {
    return "0";
  }
  if (low == high) {
    return low.text();
  }
  return fmt::format("{}..{}", has_low() || low.is_real() ? low.text() : "",
                     has_high() || high.is_real() ? high.text() : "");
}

}  // namespace dtq
