// The stages behind an Input: a file, and the decoders stacked on it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "runtime/base/file_descriptor.h"
#include "runtime/base/input/stop_request.h"

namespace dtq {

// Thrown by a decoder that cannot go on. All that it could decode has been delivered.
class DamagedStream : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class ByteStream {
 public:
  virtual ~ByteStream() = default;
  // Waits for at least one byte; 0 means the end.
  virtual std::size_t read(std::span<char> into) = 0;
  virtual bool would_block() const = 0;
};

class FileStream : public ByteStream {
 public:
  FileStream(FileDescriptor fd, std::string name, const StopRequest& stop);

  std::size_t read(std::span<char> into) override;
  bool would_block() const override;

  // Only for a regular file. Offset 0 is where the file stood when it was handed over.
  std::string read_at(std::uint64_t offset, std::size_t size) const;
  // Only for a regular file: passes over `size` bytes, or else none, and says how many.
  // read_skipped() gets them, on any thread.
  std::size_t skip(std::size_t size);
  void read_skipped(std::uint64_t offset, std::span<char> into) const;
  // Only for a regular file: a stream that begins at offset 0, to be used in place of this one.
  std::unique_ptr<FileStream> reopen() const;
  bool wait(std::chrono::nanoseconds limit) const;
  std::uint64_t bytes_read() const { return bytes_read_; }
  bool is_regular() const { return is_regular_; }
  bool was_stopped() const { return was_stopped_; }

  // Only for a regular file.
  std::uint64_t length() const;

 private:
  std::size_t read_fully(std::uint64_t offset, std::span<char> into) const;

  FileDescriptor fd_;
  std::string name_;
  const StopRequest* stop_;
  bool is_regular_ = false;
  std::uint64_t start_ = 0;
  std::uint64_t bytes_read_ = 0;
  bool was_stopped_ = false;
  // What a pipe held when the stop was requested, and has not been read yet.
  std::size_t left_to_drain_ = 0;
};

// Stacks on `stream` the decoder that its first bytes call for, and says whether they call for any.
// `head` is what has been taken from it already.
bool add_decoder(std::unique_ptr<ByteStream>& stream, std::string_view head);

// Lets the process open as many files as it may. Says whether there is more room now.
bool raise_descriptor_limit();

}  // namespace dtq
