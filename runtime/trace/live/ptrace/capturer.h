// Copies from a stopped thread what a Capture asks for.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/live/ptrace/mailbox.h"
#include "runtime/trace/live/ptrace/tracee.h"
#include "runtime/trace/live/python/frame_reader.h"
#include "runtime/trace/live/request.h"

namespace dtq::live {

class Capturer {
 public:
  Capturer(const Request& request, Mailbox& mailbox) : request_(&request), mailbox_(&mailbox) {}

  // `words` are what an EventValue's arguments stand for. The parts last until the next call.
  std::vector<Part>& capture(Tracee& tracee, const Capture& capture, std::span<const Word> words);

 private:
  std::optional<Word> evaluate(const EventValue& value);
  void copy_memory(const MemoryRead& read);
  void copy_user_stack();
  std::uint64_t stack_depth(std::uint64_t pointer, std::uint64_t descriptor);
  std::string_view copy(std::uint64_t address, std::size_t size, bool is_string);

  const Request* request_;
  Mailbox* mailbox_;
  Tracee* tracee_ = nullptr;
  std::span<const Word> words_;
  std::vector<Part> parts_;
  // What the parts point into. They are kept for their memory.
  std::deque<std::string> buffers_;
  std::size_t buffers_used_ = 0;
  UserRegisters registers_ = {};
  python::FrameReader python_{*request_};
};

}  // namespace dtq::live
