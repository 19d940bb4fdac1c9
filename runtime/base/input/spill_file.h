#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtime/base/file_descriptor.h"

namespace dtq {

// Bytes put aside for later. The first few stay in memory; the rest go to a file in $TMPDIR that
// has no name, and so cannot be left behind. Failures throw Error.
class SpillFile {
 public:
  // `purpose` completes "cannot write to /tmp in order to ...".
  explicit SpillFile(std::string purpose, std::size_t buffer_size = std::size_t{2} << 20);

  void append(std::string_view bytes);
  // Fills `into`, unless the end comes first.
  std::size_t read(std::uint64_t offset, std::span<char> into) const;
  std::uint64_t size() const { return written_ + buffer_.size(); }

  // Hands over a file with all the bytes, positioned at its start.
  FileDescriptor release() &&;

 private:
  void write_out(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::string purpose_;
  std::size_t buffer_size_;
  FileDescriptor file_;
  std::uint64_t written_ = 0;
  std::string buffer_;
};

}  // namespace dtq
