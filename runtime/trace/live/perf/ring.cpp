#include "runtime/trace/live/perf/ring.h"

#include <sys/mman.h>

#include <cstring>

namespace dtq::live {

PerfRing::PerfRing(FileDescriptor owner, std::size_t size) : owner_(std::move(owner)), size_(size) {
  void* pages = mmap(nullptr, getpagesize() + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd(), 0);
  if (pages != MAP_FAILED) {
    control_ = static_cast<perf_event_mmap_page*>(pages);
  }
}

PerfRing::~PerfRing() {
  if (control_ != nullptr) {
    munmap(control_, getpagesize() + size_);
  }
}

std::string_view PerfRing::record_at(std::uint64_t position) {
  const std::string_view data(reinterpret_cast<char*>(control_) + control_->data_offset, size_);
  const std::size_t offset = position & (size_ - 1);
  // Records are aligned to the size of a header, so a header never wraps.
  perf_event_header header;
  std::memcpy(&header, data.data() + offset, sizeof header);
  const std::string_view record = data.substr(offset, header.size);
  if (record.size() == header.size) {
    return record;
  }
  joined_ = record;
  joined_ += data.substr(0, header.size - record.size());
  return joined_;
}

}  // namespace dtq::live
