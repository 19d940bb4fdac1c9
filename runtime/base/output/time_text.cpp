#include "runtime/base/output/time_text.h"

#include <fmt/chrono.h>
namespace dtq {
namespace {

constexpr Time second = 1'000'000'000;

}  // namespace

std::string seconds_text(Time time) {
  return fmt::format("{}.{:09}", time / second, time % second);
}

std::string date_text(Time time) {
  return fmt::format("{:%F %T} UTC", fmt::gmtime(static_cast<std::time_t>(time / second)));
}

}  // namespace dtq
