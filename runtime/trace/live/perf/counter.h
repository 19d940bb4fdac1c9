// Opening one perf event, and reading what it writes.
#pragma once

#include <linux/perf_event.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/base/file_descriptor.h"
#include "runtime/trace/arch/host.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/live/resources.h"

namespace dtq::live {

// The tids that perf_event_open(2) takes for the calling thread, and for every task on a CPU.
inline constexpr std::int32_t own_task = 0;
inline constexpr std::int32_t any_task = -1;

// The general registers and the program counter. On x86-64, bits 10 to 15 are the segments.
inline constexpr std::uint64_t sampled_registers = host::is_arm64 ? 0x1'ffff'ffff : 0xff'03ff;

// An event that counts nothing. Like all the others here, its records carry the event's id, the
// task's ids and a time of CLOCK_MONOTONIC.
perf_event_attr dummy_attributes();
perf_event_attr sampler_attributes(const Sampler& sampler, std::uint64_t user_stack_size);

// Leaves errno set if it fails. With `is_of_cgroup`, `tid` is a descriptor of that group's folder.
FileDescriptor open_counter(perf_event_attr attributes, std::int32_t tid, int cpu,
                            bool is_of_cgroup = false);

// What the caller lacks, as a phrase that follows "needs", if opening has failed with `error`.
std::string explain_refusal(int error, const perf_event_attr& attributes, std::int32_t tid);

// How many of its records have found their ring full. Before Linux 6.0 this is always 0.
std::uint64_t read_lost_count(const FileDescriptor& counter);

// The buffer through which the perf events of one CPU hand over their records.
class PerfRing {
 public:
  // `size` is a power of two, and at least a page. The ring is false, with errno set, if it cannot
  // be mapped.
  PerfRing(FileDescriptor owner, std::size_t size);

  explicit operator bool() const { return control_ != nullptr; }
  // Becomes readable each time that half of the ring has been written.
  int fd() const { return owner_.get(); }

  // Calls `visit` with each record. Returns the least room that the kernel has had since the last
  // time.
  template <typename Visit>
  std::size_t consume(Visit&& visit) {
    const std::uint64_t start = control_->data_tail;
    const std::uint64_t end = head();
    for (std::uint64_t at = start; at < end;) {
      const std::string_view record = record_at(at, joined_);
      visit(record);
      at += record.size();
    }
    std::atomic_ref(control_->data_tail).store(end);
    const std::uint64_t used = head() - start;
    return used < size_ ? size_ - used : 0;
  }

  bool is_filling() const { return head() - control_->data_tail > size_ / 4; }

  // For a thread other than the consumer, which must not pass a sample meanwhile. Gives the body of
  // the last sample from `position` on that has not been consumed, if any, and moves `position` to
  // the end. The body may lie in `joined`.
  std::string_view peek_last_sample(std::uint64_t& position, std::string& joined) const;

 private:
  std::uint64_t head() const { return std::atomic_ref(control_->data_head).load(); }
  std::string_view record_at(std::uint64_t position, std::string& joined) const;

  FileDescriptor owner_;
  std::size_t size_;
  SharedMemory<perf_event_mmap_page> control_;
  // For a record that wraps round the end.
  std::string joined_;
};

}  // namespace dtq::live
