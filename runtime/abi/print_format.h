// The format string of printf() and its kin, taken apart once, when the script is compiled.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dtq {

struct Conversion {
  // The literal text before the conversion.
  std::string prefix;
  // 'd', 's', 'Y' and so on.
  char letter = 0;
  // Those of C's flags that were given: any of "#0-+ ".
  std::string flags;
  int width = 0;
  std::optional<int> precision;
  // `*`: the width or the precision is an argument.
  bool takes_width = false;
  bool takes_precision = false;
  // `@`: the value is an aggregation's, not a key or an argument.
  bool is_aggregated = false;
  // h, l, ll and the like. An argument's size comes from its type, so these only force `%d` signed.
  bool has_length = false;

  bool is_real() const { return std::string_view("eEfgG").find(letter) != std::string_view::npos; }
};

struct PrintFormat {
  // No field is wider or more precise than this.
  static constexpr int max_width = 1 << 16;

  std::vector<Conversion> conversions;
  std::string suffix;
};

// Throws Error, naming the conversion that is wrong.
PrintFormat parse_print_format(std::string_view text);

}  // namespace dtq
