// The buffer through which the perf events of one CPU hand over their records.
#pragma once

#include <linux/perf_event.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/base/file_descriptor.h"

namespace dtq::live {

class PerfRing {
 public:
  // `size` is a power of two, and at least a page. The ring is false, with errno set, if it cannot
  // be mapped.
  PerfRing(FileDescriptor owner, std::size_t size);
  PerfRing(const PerfRing&) = delete;
  PerfRing& operator=(const PerfRing&) = delete;
  ~PerfRing();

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
      const std::string_view record = record_at(at);
      visit(record);
      at += record.size();
    }
    std::atomic_ref(control_->data_tail).store(end);
    const std::uint64_t used = head() - start;
    return used < size_ ? size_ - used : 0;
  }

 private:
  std::uint64_t head() const { return std::atomic_ref(control_->data_head).load(); }
  std::string_view record_at(std::uint64_t position);

  FileDescriptor owner_;
  std::size_t size_;
  perf_event_mmap_page* control_ = nullptr;
  // For a record that wraps round the end.
  std::string joined_;
};

}  // namespace dtq::live
