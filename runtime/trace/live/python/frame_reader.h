// Reads the Python frames of another process's thread, which must not run meanwhile.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "runtime/trace/live/request.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/symbols/python_frame.h"

namespace dtq::live::python {

class FrameReader {
 public:
  explicit FrameReader(const Request& request) : request_(&request) {}

  // Adds none if the thread runs no Python. The parts last until the next call.
  void add_frames(std::int32_t tid, std::uint64_t descriptor, std::vector<Part>& parts);

  // For the walk.
  bool read(void* into, std::size_t size, std::uint64_t address);

 private:
  // A walk reads a few words at a time, and many lie near each other.
  static constexpr std::size_t block_size = 2048;
  struct Block {
    std::uint64_t address = 0;
    std::uint64_t walk = 0;
    std::array<char, block_size> bytes;
  };

  const Request* request_;
  std::int32_t tid_ = 0;
  std::uint64_t walks_ = 0;
  std::vector<Block> blocks_;
  std::deque<symbols::PythonFrame> frames_;
};

// Where glibc's `struct pthread` is for a thread that need not be stopped, or 0.
std::uint64_t find_descriptor(std::int32_t tid);

}  // namespace dtq::live::python
