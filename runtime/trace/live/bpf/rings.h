// Reads the kernel's BPF ring buffers; layout.h says what is in them.
//
// libbpf has a reader too, but it hands over one record at a time and does not tell of an
// unfinished one. We must look ahead for an event's pieces, and know up to what time a ring is
// complete.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "runtime/base/file_descriptor.h"
#include "runtime/base/word.h"
#include "runtime/trace/live/resources.h"

namespace dtq::live::bpf {

class Ring {
 public:
  // `size` is a power of two, and at least a page.
  Ring(int map, std::size_t size)
      : size_(size),
        consumer_page_(map_shared<std::uint64_t>(map, page_size)),
        producer_pages_(
            map_shared<std::uint64_t>(map, page_size + (2 * size), page_size, PROT_READ)) {
    if (!consumer_page_ || !producer_pages_) {
      fail("map a BPF buffer");
    }
  }

  // Calls `take(record)` with each finished record, up to the first that is not. Says whether that
  // was all of them.
  template <typename Take>
  bool read(Take&& take) {
    const std::uint64_t end = producer();
    const std::atomic_ref<std::uint64_t> consumer(*consumer_page_);
    std::uint64_t handed_back = next_;
    while (next_ < end) {
      const std::uint32_t length = length_at(next_);
      if ((length & unfinished) != 0) {
        break;
      }
      const std::string_view record = record_at(next_, length);
      next_ += stride_of(length);
      if ((length & discarded) == 0) {
        take(record);
      }
      // Each store takes a cache line from the CPU that is writing.
      if (next_ - handed_back > 64 << 10) {
        consumer.store(handed_back = next_, std::memory_order_release);
      }
    }
    consumer.store(next_, std::memory_order_release);
    return next_ == end;
  }

  bool is_filling() const { return producer() - next_ > size_ / 8; }

  // From within read(): calls `visit` with the finished records after the one that is being taken,
  // until it returns false.
  template <typename Visit>
  void look_ahead(Visit&& visit) const {
    for (std::uint64_t at = next_, end = producer(); at < end;) {
      const std::uint32_t length = length_at(at);
      if ((length & (unfinished | discarded)) == 0 && !visit(record_at(at, length))) {
        return;
      }
      at += stride_of(length);
    }
  }

 private:
  static inline const unsigned page_size = getpagesize();
  static constexpr std::size_t header_size = 8;
  static constexpr std::uint32_t unfinished = 1U << 31;
  static constexpr std::uint32_t discarded = 1U << 30;

  static std::size_t stride_of(std::uint32_t length) {
    return header_size + (words_for(length & (discarded - 1)) * sizeof(Word));
  }

  // The kernel maps the data twice in a row, so no record wraps.
  char* bytes_at(std::uint64_t position) const {
    return reinterpret_cast<char*>(producer_pages_.get()) + page_size + (position & (size_ - 1));
  }
  std::string_view record_at(std::uint64_t position, std::uint32_t length) const {
    return {bytes_at(position) + header_size, length & (discarded - 1)};
  }
  std::uint32_t length_at(std::uint64_t position) const {
    return std::atomic_ref(*reinterpret_cast<std::uint32_t*>(bytes_at(position)))
        .load(std::memory_order_acquire);
  }
  std::uint64_t producer() const {
    return std::atomic_ref(*producer_pages_).load(std::memory_order_acquire);
  }

  std::size_t size_;
  SharedMemory<std::uint64_t> consumer_page_;
  SharedMemory<std::uint64_t> producer_pages_;
  std::uint64_t next_ = 0;
};

}  // namespace dtq::live::bpf
