#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/kernel/event_text.h"

namespace dtq::kernel {

// Does EventText's work for one block of lines, on another thread and with a copy of what it knows.
// An event from which there is something to learn is left to EventText itself.
class EventPacker {
 public:
  // On the reader's thread, before each block.
  void prepare(const EventText& events);

  // Takes the arguments of EventText::add.
  PackedEvent pack(std::string_view name, std::string_view text);
  std::string_view payloads() const { return payloads_; }

 private:
  struct Copy {
    // Its `kind` is the store's, and so only to be handed back.
    EventSyntax syntax;
    Kind kind;
    // Whether this block has made it differ from the store's.
    bool is_spoilt = false;
  };

  ByName<Copy> copies_;
  SyscallText::Habits habits_;

  SyscallText syscalls_;
  std::vector<Value> values_;
  std::string payload_;
  std::string payloads_;
};

}  // namespace dtq::kernel
