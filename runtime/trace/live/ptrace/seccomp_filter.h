// The filter that lets a command make the calls that are not traced without stopping.
#pragma once

#include <linux/filter.h>

#include <cstdint>
#include <vector>

#include "runtime/trace/live/ptrace/call_plan.h"

namespace dtq::live {

// Tells a stop that this filter asked for from one that the program's own did.
inline constexpr std::uint32_t own_filter_mark = 0xd7d7;

bool can_install_filter();

std::vector<sock_filter> make_filter(const CallPlan& plan);

}  // namespace dtq::live
