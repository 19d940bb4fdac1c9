// Turns the text of a tracepoint, as ftrace, trace-cmd and perf script all print it, into an event.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/text_hash.h"
#include "runtime/trace/formats/kernel/event_store.h"
#include "runtime/trace/formats/kernel/print_format.h"
#include "runtime/trace/formats/kernel/syscall_text.h"

namespace dtq::kernel {

template <typename T>
using ByName = boost::unordered_flat_map<std::string, T, TextHash, std::equal_to<>>;

// How the text of one tracepoint is read.
struct EventSyntax {
  enum class Style : std::uint8_t {
    unknown,
    known,
    syscall_entry,
    syscall_exit,
    message,
    bare_message
  };

  Kind* kind;
  Style style;
  std::optional<PrintFormat> format;
  std::string_view hex_fields;
  // As uname gives it, for the names of constants.
  std::string machine;

  // Replaces the values. The whole of `text` is the field `trace`. False if the event is not whole.
  bool parse(std::string_view text, SyscallText& syscalls, std::vector<Value>& values) const;
};

// An event's payload, made on another thread by what was known of the trace a while ago.
struct PackedEvent {
  // Null if none was made.
  Kind* kind = nullptr;
  std::uint64_t kind_version = 0;
  SyscallText::Habits habits = {};
  bool is_whole = false;
  std::uint32_t payload_start = 0;
  std::uint32_t payload_size = 0;
};

class EventText {
 public:
  // `name` is GROUP:NAME, or NAME alone.
  void add(std::string_view name, std::string_view text, Event event, EventStore& store);
  // Has the same effect, unless the payload is out of date: then it has none, and gives false.
  bool add(const PackedEvent& packed, std::string_view payloads, Event event,
           EventStore& store) const;

  const ByName<EventSyntax>& syntaxes() const { return syntaxes_; }
  SyscallText::Habits habits() const { return syscalls_.habits(); }

 private:
  const EventSyntax& syntax_of(std::string_view name, EventStore& store);

  ByName<EventSyntax> syntaxes_;
  SyscallText syscalls_;
  std::vector<Value> values_;
};

// The group of a kernel tracepoint, for a trace that leaves it out. Empty if it is not known.
std::string_view group_of(std::string_view name);

}  // namespace dtq::kernel
