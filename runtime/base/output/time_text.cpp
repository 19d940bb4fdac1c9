#include "runtime/base/output/time_text.h"

#include <fmt/core.h>

#include <array>
#include <ctime>

namespace dtq {
namespace {

constexpr Time second = 1'000'000'000;

}  // namespace

std::string seconds_text(Time time) {
  return fmt::format("{}.{:09}", time / second, time % second);
}

std::string date_text(Time time) {
  const auto seconds = static_cast<std::time_t>(time / second);
  std::tm parts = {};
  gmtime_r(&seconds, &parts);
  std::array<char, 32> text = {};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %T UTC", &parts)};
}

}  // namespace dtq
