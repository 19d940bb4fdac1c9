#include "runtime/trace/live/bpf/rings.h"

#include <bpf/bpf.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "runtime/base/error.h"

namespace dtq::live::bpf {
namespace {

FileDescriptor make_ring(std::size_t size) {
  FileDescriptor map(bpf_map_create(BPF_MAP_TYPE_RINGBUF, "dtq_ring", 0, 0, size, nullptr));
  if (!map) {
    fail(fmt::format("make a buffer of {} bytes for each CPU (-b sets that)", size));
  }
  return map;
}

}  // namespace

void fail(std::string_view what) {
  throw Error(fmt::format("cannot {}: {}", what, std::strerror(errno)));
}

SharedMemory::SharedMemory(int fd, std::size_t offset, std::size_t size, bool is_writable)
    : start_(mmap(nullptr, size, PROT_READ | (is_writable ? PROT_WRITE : 0), MAP_SHARED, fd,
                  static_cast<off_t>(offset))),
      size_(size) {
  if (start_ == MAP_FAILED) {
    fail("map a BPF buffer");
  }
}

SharedMemory::~SharedMemory() {
  munmap(start_, size_);
}

Ring::Ring(std::size_t size) : Ring(make_ring(size), size) {}

Ring::Ring(FileDescriptor map, std::size_t size)
    : map_(std::move(map)),
      size_(size),
      consumer_page_(map_.get(), 0, page_size, true),
      producer_pages_(map_.get(), page_size, page_size + (2 * size), false) {}

}  // namespace dtq::live::bpf
