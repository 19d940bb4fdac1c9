// Opening one perf event.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <string>

#include "runtime/base/file_descriptor.h"
#include "runtime/trace/live/request.h"

namespace dtq::live {

// The tids that perf_event_open(2) takes for the calling thread, and for every task on a CPU.
inline constexpr std::int32_t own_task = 0;
inline constexpr std::int32_t any_task = -1;

// An event that counts nothing. Like all the others here, its records carry the event's id, the
// task's ids and a time of CLOCK_MONOTONIC.
perf_event_attr dummy_attributes();
perf_event_attr sampler_attributes(const Sampler& sampler, std::uint64_t user_stack_size);

// Leaves errno set if it fails.
FileDescriptor open_counter(perf_event_attr attributes, std::int32_t tid, int cpu);

// What the caller lacks, as a phrase that follows "needs", if opening has failed with `error`.
std::string explain_refusal(int error, const perf_event_attr& attributes, std::int32_t tid);

// How many of its records have found their ring full. Before Linux 6.0 this is always 0.
std::uint64_t read_lost_count(const FileDescriptor& counter);

}  // namespace dtq::live
