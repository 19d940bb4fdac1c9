#include "runtime/trace/formats/recording/bytes.h"

#include <algorithm>
#include <utility>

namespace dtq::recording {
namespace {

constexpr std::size_t max_list_length = std::size_t{1} << 22;

}  // namespace

void malformed(const char* cause) {
  throw Malformed(cause);
}

void put_signed(std::string& out, Word value) {
  put_number(out, zigzag(static_cast<std::uint64_t>(value)));
}

void put_string(std::string& out, std::string_view text) {
  put_number(out, text.size());
  out += text;
}

void put_fixed(std::string& out, std::uint32_t value, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) {
    out += static_cast<char>(value >> (8 * i));
  }
}

std::uint64_t ByteReader::number_up_to(std::uint64_t most) {
  const std::uint64_t value = number();
  if (value > most) {
    malformed("a number is out of range");
  }
  return value;
}

std::size_t ByteReader::count() {
  return number_up_to(std::min(size(), max_list_length));
}

std::string_view ByteReader::string() {
  const std::uint64_t length = number();
  if (length > size()) {
    malformed("a part ends too soon");
  }
  return {std::exchange(next_, next_ + length), length};
}

std::uint32_t ByteReader::fixed(std::size_t size) {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < size; ++i) {
    value |= std::uint32_t{byte()} << (8 * i);
  }
  return value;
}

}  // namespace dtq::recording
