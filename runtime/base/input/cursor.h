#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "runtime/base/input/scanning.h"

namespace dtq {

static_assert(std::endian::native == std::endian::little, "recordings are read without swapping");

// The value at `offset`, which the caller knows to be in range. It need not be aligned.
template <typename Value>
Value load(std::string_view bytes, std::size_t offset = 0) {
  Value value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

template <typename Value>
std::string_view bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

inline std::string_view until_nul(std::string_view bytes) {
  return bytes.substr(0, bytes.find('\0'));
}

// Reads values one after another from bytes that cannot be trusted. Past the end it gives zeros and
// empty strings, and remembers that it has failed.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  explicit operator bool() const { return !has_failed_; }
  std::string_view rest() const { return rest_; }

  std::string_view take(std::uint64_t count, std::size_t item_size = 1) {
    if (count > rest_.size() / item_size) {
      has_failed_ = true;
      rest_ = {};
      return {};
    }
    const std::string_view taken = rest_.substr(0, count * item_size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <typename Value>
  Value read() {
    const std::string_view bytes = take(sizeof(Value));
    return bytes.empty() ? Value{} : load<Value>(bytes);
  }
  std::uint32_t u32() { return read<std::uint32_t>(); }
  std::uint64_t u64() { return read<std::uint64_t>(); }

  std::string_view c_string() { return until_nul(take(until_nul(rest_).size() + 1)); }
  // The form that header features use: a length, then text that is padded with NULs.
  std::string_view counted_string() { return until_nul(take(u32())); }

 private:
  std::string_view rest_;
  bool has_failed_ = false;
};

}  // namespace dtq
