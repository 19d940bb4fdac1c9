#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

#include "runtime/base/output/output_file.h"

namespace dtq {

// Bytes that are put together a few at a time. A std::string makes a call for each piece.
class ByteBuffer {
 public:
  // So many bytes after the last may be written, to no effect.
  static constexpr std::size_t slack = 16;

  std::string_view bytes() const { return {data_.get(), size_}; }
  std::size_t size() const { return size_; }

  void append(std::string_view bytes) {
    if (!bytes.empty()) {
      std::memcpy(extend(bytes.size()), bytes.data(), bytes.size());
    }
  }
  template <typename Plain>
  void append_plain(const Plain& value) {
    std::memcpy(extend(sizeof value), &value, sizeof value);
  }
  // Gives the room that it has added.
  char* extend(std::size_t count) {
    if (size_ + count > capacity_) [[unlikely]] {
      reserve(2 * (size_ + count));
    }
    return data_.get() + std::exchange(size_, size_ + count);
  }

  char* data() { return data_.get(); }
  void shrink(std::size_t size) { size_ = size; }
  void clear() { size_ = 0; }

  [[gnu::noinline]] void reserve(std::size_t capacity) {
    if (capacity > capacity_) {
      auto larger = std::make_unique_for_overwrite<char[]>(capacity + slack);
      std::copy_n(data_.get(), size_, larger.get());
      data_ = std::move(larger);
      capacity_ = capacity;
    }
  }

 private:
  std::unique_ptr<char[]> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace dtq
