// Most doubles in a trace were written with a few decimals. A block stores those as integers, which
// tracks make small, and lists the bits of the others.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtime/base/word.h"
#include "runtime/trace/formats/recording/bytes.h"

namespace dtq::recording {

// Gives each double the code that stands for it in a track. All doubles here are their bits.
class RealEncoder {
 public:
  // Takes the number of decimals that suits these doubles best.
  explicit RealEncoder(std::span<const std::uint64_t> reals);

  std::uint64_t code_of(std::uint64_t real);
  // Appends what a RealDecoder needs for the codes so far.
  void put(std::string& out) const;

 private:
  std::size_t decimals_;
  std::string listed_;
  boost::unordered_flat_map<std::uint64_t, std::uint64_t> places_;
};

// Throws Malformed.
class RealDecoder {
 public:
  // The bytes of `in` must outlive it.
  explicit RealDecoder(ByteReader& in);

  Word real_of_code(Word code) const {
    return code % 2 == 0 ? word_of(static_cast<double>(code >> 1) / divisor_) : listed(code >> 1);
  }

 private:
  Word listed(Word place) const;

  double divisor_;
  std::string_view listed_;
};

}  // namespace dtq::recording
