#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace dtq::test {

// The perf.data file of a made-up machine with three CPUs. Its threads make system calls, move
// between CPUs, rename each other, fork and exit, on a clock so coarse that times are often equal.
// A few of its events are written too late to be put in order.
std::string record_busy_machine(std::uint64_t seed, std::size_t calls);

}  // namespace dtq::test
