#include "runtime/trace/live/python/frame_reader.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "runtime/trace/live/ptrace/tracee.h"

#define VERIFIED_ONCE static
#include "runtime/trace/live/python/walk.h"

namespace dtq::live::python {

static int read_python(const PythonWalk* walk, void* into, __u32 size, __u64 address) {
  return static_cast<FrameReader*>(walk->memory)->read(into, size, address) ? 1 : 0;
}

static void repeat(__u32 count, long (*step)(__u32, PythonWalk**), PythonWalk* walk) {
  for (__u32 index = 0; index < count && step(index, &walk) == 0; ++index) {
  }
}

void FrameReader::add_frames(std::int32_t tid, std::uint64_t descriptor, std::vector<Part>& parts) {
  tid_ = tid;
  ++walks_;
  frames_.clear();
  PythonWalk walk = {};
  walk.memory = this;
  walk.frames_left = request_->user_stack_size / bytes_for_python_frame;
  walk.wants_lines = request_->source_lines ? 1 : 0;
  if (descriptor == 0 || begin_python_walk(&walk, descriptor) == 0) {
    return;
  }
  const std::size_t room = request_->source_lines ? python_file_room : python_short_file_room;
  while (walk.frame != 0) {
    PythonFrame& frame = frames_.emplace_back();
    const std::size_t size = take_python_frame(&walk, &frame, room);
    if (size == 0) {
      return;
    }
    parts.push_back({python_frame_part, {reinterpret_cast<const char*>(&frame), size}});
  }
}

bool FrameReader::read(void* into, std::size_t size, std::uint64_t address) {
  constexpr std::size_t places = 61;
  blocks_.resize(places);
  for (char* next = static_cast<char*>(into); size > 0;) {
    const std::size_t offset = address % block_size;
    Block& block = blocks_[address / block_size % places];
    if (block.walk != walks_ || block.address != address - offset) {
      if (address < block_size ||
          Tracee{.id = {tid_, tid_}}.read(address - offset, block.bytes) != block_size) {
        return false;
      }
      block.walk = walks_;
      block.address = address - offset;
    }
    const std::size_t count = std::min(size, block_size - offset);
    next = std::copy_n(&block.bytes[offset], count, next);
    address += count;
    size -= count;
  }
  return true;
}

// glibc gives the kernel a list of each thread's robust mutexes, whose head is in `struct pthread`.
std::uint64_t find_descriptor(std::int32_t tid) {
  std::uint64_t head = 0;
  std::size_t size = 0;
  return syscall(SYS_get_robust_list, tid, &head, &size) == 0 && head != 0
             ? head - host::robust_list_offset
             : 0;
}

}  // namespace dtq::live::python
