#pragma once

#include <ctime>

#include "runtime/base/word.h"

namespace dtq {

inline Time read_clock(clockid_t clock) {
  timespec now = {};
  clock_gettime(clock, &now);
  return (static_cast<Time>(now.tv_sec) * 1'000'000'000) + static_cast<Time>(now.tv_nsec);
}

}  // namespace dtq
