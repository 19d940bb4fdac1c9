// The numbers of results, which are integers of either sign or doubles.
#pragma once

#include <dtq/results.h>

#include <compare>
#include <concepts>
#include <optional>
#include <string>

#include "runtime/base/word.h"

namespace dtq {

class Json;

// Integers stay exact. An integer and a double compare by their values, and NaN is the greatest and
// equal to itself, so that amounts can be keys.
class Amount {
 public:
  Amount() = default;
  template <typename Integer>
    requires std::integral<Integer> || std::same_as<Integer, Wide>
  Amount(Integer integer) : integer_(integer) {}
  Amount(double real) : real_(real) {}

  // Unset for a string or a stack.
  static std::optional<Amount> in(const Value& value);
  static Amount of(const AggregationResult::Row& row) { return in(row.number()).value_or(0); }

  bool is_real() const { return real_.has_value(); }
  bool is_finite() const;
  bool is_nan() const;
  // Of one that is not real.
  Wide integer() const { return integer_; }
  double real() const { return real_.value_or(static_cast<double>(integer_)); }
  // A double if no integer of 64 bits can hold it.
  Value value() const;
  Amount magnitude() const { return *this < 0 ? Amount() - *this : *this; }

  // It reads back exactly.
  std::string text() const;
  // The same for other programs, to which NaN and the infinities are "NaN" and "Infinity".
  std::string portable_text() const;
  void write_json(Json& json) const;

  Amount operator+(const Amount& other) const;
  Amount operator-(const Amount& other) const;
  std::weak_ordering operator<=>(const Amount& other) const;
  bool operator==(const Amount& other) const { return std::is_eq(*this <=> other); }

 private:
  Wide integer_ = 0;
  std::optional<double> real_;
};

// A bucket of a histogram, with the bounds that Bin describes.
struct Bounds {
  Amount low;
  Amount high;

  static Bounds of(const Bin& bin);

  // An outermost bucket has no bound on that side.
  bool has_low() const;
  bool has_high() const;
  // "4..7", "1", "..-1", "1024.." or "0.5..inf".
  std::string text() const;

  auto operator<=>(const Bounds&) const = default;
};

}  // namespace dtq
