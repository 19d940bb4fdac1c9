#include "runtime/trace/live/perf/counter.h"

#include <fmt/core.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <fstream>

#include "runtime/base/input/cursor.h"

namespace dtq::live {
namespace {

// A record's size has 16 bits.
constexpr std::uint64_t max_stack_copy = 65528;

std::string explain_denial(const perf_event_attr& attributes, std::int32_t tid) {
  int needed = attributes.exclude_kernel != 0 ? 2 : 1;
  if (tid == any_task) {
    needed = 0;
  }
  int level = 0;
  if (std::ifstream("/proc/sys/kernel/perf_event_paranoid") >> level && level > needed &&
      geteuid() != 0) {
    return fmt::format("root, CAP_PERFMON, or kernel.perf_event_paranoid at {} or less (it is {})",
                       needed, level);
  }
  if (tid > 0) {
    return fmt::format("root or CAP_PERFMON, since task {} is another user's or is not dumpable",
                       tid);
  }
  return "perf_event_open(2), which a container or a security policy forbids here (in Docker, "
         "--cap-add PERFMON allows it)";
}

}  // namespace

perf_event_attr dummy_attributes() {
  perf_event_attr attributes = {};
  attributes.size = PERF_ATTR_SIZE_VER5;
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.config = PERF_COUNT_SW_DUMMY;
  attributes.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
  attributes.read_format = PERF_FORMAT_LOST;
  attributes.sample_id_all = 1;
  attributes.use_clockid = 1;
  attributes.clockid = CLOCK_MONOTONIC;
  attributes.exclude_kernel = 1;
  return attributes;
}

perf_event_attr sampler_attributes(const Sampler& sampler, std::uint64_t user_stack_size) {
  perf_event_attr attributes = dummy_attributes();
  attributes.type = sampler.type;
  attributes.config = sampler.config;
  attributes.sample_period = sampler.period;
  attributes.sample_type |= PERF_SAMPLE_IP | PERF_SAMPLE_ADDR;
  attributes.exclude_user = sampler.in_user_mode ? 0 : 1;
  attributes.exclude_kernel = sampler.in_kernel_mode ? 0 : 1;
  if (sampler.capture.kernel_stack) {
    attributes.sample_type |= PERF_SAMPLE_CALLCHAIN;
    attributes.exclude_callchain_user = 1;
  }
  if (sampler.capture.user_stack) {
    attributes.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    attributes.sample_regs_user = sampled_registers;
    attributes.sample_stack_user = std::clamp<std::uint64_t>(user_stack_size, 8, max_stack_copy);
    attributes.sample_stack_user &= ~7U;
  }
  return attributes;
}

FileDescriptor open_counter(perf_event_attr attributes, std::int32_t tid, int cpu,
                            bool is_of_cgroup) {
  const auto attempt = [&] {
    return syscall(SYS_perf_event_open, &attributes, tid, cpu, -1,
                   PERF_FLAG_FD_CLOEXEC | (is_of_cgroup ? PERF_FLAG_PID_CGROUP : 0));
  };
  long fd = attempt();
  if (fd < 0 && errno == EINVAL) {
    attributes.read_format = 0;
    fd = attempt();
  }
  return FileDescriptor(static_cast<int>(fd));
}

std::string explain_refusal(int error, const perf_event_attr& attributes, std::int32_t tid) {
  switch (error) {
    case EACCES:
    case EPERM:
      return explain_denial(attributes, tid);
    case ENOSYS:
      return "perf_event_open(2), which this kernel or its container does not offer";
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
      return attributes.type == PERF_TYPE_SOFTWARE
                 ? "a newer kernel"
                 : "a hardware counter that this machine lacks (most virtual machines have none)";
    case EMFILE:
      return "a descriptor for each thread and CPU, which is more than `ulimit -Hn` allows";
    default:
      return fmt::format("perf_event_open(2), which fails: {}", std::strerror(error));
  }
}

std::uint64_t read_lost_count(const FileDescriptor& counter) {
  std::array<std::uint64_t, 2> value_and_lost = {};
  const ssize_t size = read(counter.get(), value_and_lost.data(), sizeof value_and_lost);
  return size == sizeof value_and_lost ? value_and_lost[1] : 0;
}

PerfRing::PerfRing(FileDescriptor owner, std::size_t size)
    : owner_(std::move(owner)),
      size_(size),
      control_(map_shared<perf_event_mmap_page>(fd(), getpagesize() + size)) {}

std::string_view PerfRing::peek_last_sample(std::uint64_t& position, std::string& joined) const {
  std::uint64_t at = std::max<std::uint64_t>(position, std::atomic_ref(control_->data_tail).load());
  position = head();
  std::optional<std::uint64_t> last;
  while (at < position) {
    const std::string_view record = record_at(at, joined);
    if (record.size() < sizeof(perf_event_header)) {
      return {};
    }
    last = load<perf_event_header>(record).type == PERF_RECORD_SAMPLE ? at : last;
    at += record.size();
  }
  return last ? record_at(*last, joined).substr(sizeof(perf_event_header)) : std::string_view();
}

std::string_view PerfRing::record_at(std::uint64_t position, std::string& joined) const {
  const std::string_view data(reinterpret_cast<char*>(control_.get()) + control_->data_offset,
                              size_);
  const std::size_t offset = position & (size_ - 1);
  // Records are aligned to the size of a header, so a header never wraps.
  const std::size_t size = load<perf_event_header>(data, offset).size;
  const std::string_view record = data.substr(offset, size);
  if (record.size() == size) {
    return record;
  }
  joined = record;
  joined += data.substr(0, size - record.size());
  return joined;
}

}  // namespace dtq::live
