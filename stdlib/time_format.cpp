#include "stdlib/time_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>

#include "runtime/base/error.h"
#include "runtime/base/output/visible_text.h"

namespace dtq {
namespace {

constexpr Word second = 1'000'000'000;

Word fraction_of(Word nanoseconds) {
  return ((nanoseconds % second) + second) % second;
}

// `conversion` runs from the % to the letter.
std::string convert(const std::string& conversion, const std::tm& parts, Word nanoseconds) {
  const std::string digits = fmt::format("{:09}", fraction_of(nanoseconds));
  if (conversion == "%N" || conversion == "%f") {
    return digits.substr(0, conversion == "%N" ? 9 : 6);
  }
  if (conversion.size() == 3 && conversion[1] >= '1' && conversion[1] <= '9' &&
      conversion[2] == 'N') {
    return digits.substr(0, conversion[1] - '0');
  }
  std::array<char, 128> text = {};
  const std::size_t size = std::strftime(text.data(), text.size(), conversion.c_str(), &parts);
  // The C library copies out what it does not know.
  if (size == 0 || (conversion != "%%" && std::ranges::count(text, '%') != 0)) {
    throw Error(fmt::format("strftime() has no conversion `{}`", visible(conversion)));
  }
  return {text.data(), size};
}

}  // namespace

std::string format_time(std::string_view format, Word nanoseconds) {
  const std::time_t seconds =
      std::chrono::floor<std::chrono::seconds>(std::chrono::nanoseconds(nanoseconds)).count();
  std::tm parts = {};
  localtime_r(&seconds, &parts);
  std::string text;
  for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%')) {
    const std::size_t letter =
        std::min(format.find_first_not_of("_-^#0123456789EO", at + 1), format.size() - 1);
    text += format.substr(0, at);
    text += convert(std::string(format.substr(at, letter + 1 - at)), parts, nanoseconds);
    format.remove_prefix(letter + 1);
  }
  return text.append(format);
}

Word coarsest_time(std::string_view format, Word nanoseconds) {
  const bool may_show_fraction =
      std::ranges::any_of(format, [](char letter) { return letter == 'N' || letter == 'f'; });
  return may_show_fraction || nanoseconds < 0 ? nanoseconds : nanoseconds / second * second;
}

}  // namespace dtq
