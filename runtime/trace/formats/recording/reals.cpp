#include "runtime/trace/formats/recording/reals.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>

namespace dtq::recording {
namespace {

// A double holds each of these exactly, so a division by one is rounded only once.
constexpr std::size_t max_decimals = 22;
constexpr std::array divisors = [] {
  std::array<double, max_decimals + 1> powers = {1};
  for (std::size_t i = 1; i <= max_decimals; ++i) {
    powers[i] = powers[i - 1] * 10;
  }
  return powers;
}();

constexpr std::size_t half = sizeof(std::uint32_t);

// The integer that gives the very same bits when it is divided.
std::optional<Word> as_decimal(std::uint64_t bits, std::size_t decimals) {
  const double scaled = std::bit_cast<double>(bits) * divisors[decimals];
  if (!std::isless(std::abs(scaled), 0x1p53)) {
    return std::nullopt;
  }
  const Word digits = std::llrint(scaled);
  const double again = static_cast<double>(digits) / divisors[decimals];
  return std::bit_cast<std::uint64_t>(again) == bits ? std::optional(digits) : std::nullopt;
}

// The number that leaves the fewest bits, judged by a sample.
std::size_t best_decimals(std::span<const std::uint64_t> reals) {
  constexpr std::size_t sample_size = 128;
  constexpr std::size_t listed_bits = 64;
  const std::size_t stride = (reals.size() / sample_size) | 1;
  std::array<std::size_t, max_decimals + 1> bits = {};
  for (std::size_t i = 0; i < reals.size(); i += stride) {
    for (std::size_t decimals = 0; decimals <= max_decimals; ++decimals) {
      const std::optional<Word> digits = as_decimal(reals[i], decimals);
      // A number takes eight bits for each seven.
      bits[decimals] += digits ? std::bit_width(zigzag(2 * *digits)) * 8 / 7 : listed_bits;
    }
  }
  return std::ranges::min_element(bits) - bits.begin();
}

}  // namespace

RealEncoder::RealEncoder(std::span<const std::uint64_t> reals) : decimals_(best_decimals(reals)) {}

std::uint64_t RealEncoder::code_of(std::uint64_t real) {
  if (const std::optional<Word> digits = as_decimal(real, decimals_)) {
    return static_cast<std::uint64_t>(2 * *digits);
  }
  const auto [entry, is_new] = places_.try_emplace(real, places_.size());
  if (is_new) {
    put_fixed(listed_, static_cast<std::uint32_t>(real), half);
    put_fixed(listed_, static_cast<std::uint32_t>(real >> 32), half);
  }
  return (2 * entry->second) + 1;
}

void RealEncoder::put(std::string& out) const {
  put_number(out, decimals_);
  put_string(out, listed_);
}

RealDecoder::RealDecoder(ByteReader& in)
    : divisor_(divisors[in.number_up_to(max_decimals)]), listed_(in.string()) {}

Word RealDecoder::listed(Word place) const {
  if (static_cast<std::uint64_t>(place) >= listed_.size() / sizeof(Word)) {
    malformed("a double is not in its list");
  }
  ByteReader in(listed_.substr(place * sizeof(Word)));
  const std::uint64_t low = in.fixed(half);
  return static_cast<Word>(low | (std::uint64_t{in.fixed(half)} << 32));
}

}  // namespace dtq::recording
