#include "runtime/trace/live/python/cpu_reader.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <csignal>

#include "runtime/base/clock.h"
#include "runtime/trace/live/ptrace/tracee.h"
#include "runtime/trace/symbols/registers.h"

namespace dtq::live::python {
namespace {

// From Linux 6.12, a thread that wakes goes before one with a longer slice. Any user may ask.
void ask_for_short_slice() {
  // The first version of `sched_attr`, which the C library does not declare.
  const struct {
    std::uint32_t size = 48;
    std::uint32_t policy = SCHED_OTHER;
    std::uint64_t flags = 0;
    std::int32_t nice = getpriority(PRIO_PROCESS, 0);
    std::uint32_t priority = 0;
    std::uint64_t slice = 300'000;
    std::array<std::uint64_t, 2> deadline_and_period = {};
  } attributes;
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

long count_own_switches() {
  rusage usage = {};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw + usage.ru_nivcsw;
}

}  // namespace

CpuReader::CpuReader(const Request& request, const CpuEvents& events)
    : events_(&events), frames_(request) {
  sigset_t all;
  sigset_t former;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &former);
  thread_ = std::thread(&CpuReader::run, this);
  pthread_sigmask(SIG_SETMASK, &former, nullptr);
}

CpuReader::~CpuReader() {
  is_ending_ = true;
  pthread_kill(thread_.native_handle(), SIGIO);
  thread_.join();
}

void CpuReader::run() {
  cpu_set_t cpus = {};
  CPU_SET(events_->cpu, &cpus);
  const bool is_in_place = sched_setaffinity(0, sizeof cpus, &cpus) == 0;
  ask_for_short_slice();
  // Each sample of these events, and of those that inherit from them, now sends this thread SIGIO.
  const f_owner_ex owner = {F_OWNER_TID, gettid()};
  for (const int counter : events_->counters) {
    if (is_in_place && fcntl(counter, F_SETOWN_EX, &owner) == 0) {
      fcntl(counter, F_SETFL, O_ASYNC);
    }
  }
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGIO);
  while (!is_ending_) {
    sigwaitinfo(&awaited, nullptr);
    read_last_sample();
  }
  for (const int counter : events_->counters) {
    fcntl(counter, F_SETFL, 0);
  }
}

void CpuReader::read_last_sample() {
  const std::lock_guard lock(mutex_);
  const long switches = count_own_switches();
  const Time began = read_clock(CLOCK_MONOTONIC);
  const std::string_view body = events_->ring->peek_last_sample(position_, record_);
  const auto layout = events_->layouts.find(body.empty() ? 0 : load<std::uint64_t>(body));
  if (layout == events_->layouts.end()) {
    return;
  }
  const EventHeader sample = layout->second->stamp(body);
  if (began - sample.time > longest_delay) {
    return;
  }
  std::vector<Part> parts;
  frames_.add_frames(sample.tid, find_descriptor(sample.tid), parts);
  const bool still = parts.empty() || has_stood_still(sample, layout->second->stack_parts(body));
  const bool same = count_own_switches() == switches;
  if (still && same) {
    encode(readings_.emplace_back(), sample, {}, parts);
  }
}

// While this thread has the CPU, the other can run only by moving to another. That it had not run
// on before is shown by the short delay, and by its stack.
bool CpuReader::has_stood_still(const EventHeader& sample, const perf::StackParts& stack) const {
  constexpr int processor_field = 39;
  const auto registers = symbols::registers_from_perf(
      sampled_registers, stack.registers, symbols::processor_of(host::machine, stack.is_narrow));
  std::array<char, 2048> top;
  const std::string_view copy = stack.copy.substr(0, top.size());
  return registers &&
         Tracee{.id = sample.task()}.read(registers->values[registers->stack_pointer()],
                                          {top.data(), copy.size()}) == copy.size() &&
         copy == std::string_view(top.data(), copy.size()) &&
         read_stat_field(sample.tid, processor_field) == events_->cpu;
}

std::optional<std::string> CpuReader::take_frames(const EventHeader& sample) {
  if (const Time age = read_clock(CLOCK_MONOTONIC) - sample.time; age < longest_delay) {
    std::this_thread::sleep_for(std::chrono::nanoseconds(longest_delay - age));
  }
  const std::lock_guard lock(mutex_);
  while (!readings_.empty() && Event(readings_.front().data()).header.time <= sample.time) {
    std::string reading = std::move(readings_.front());
    readings_.pop_front();
    if (Event(reading.data()).header.time == sample.time) {
      return reading;
    }
  }
  return std::nullopt;
}

}  // namespace dtq::live::python
