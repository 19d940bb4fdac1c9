// Turns the text of a tracepoint, as ftrace, trace-cmd and perf script all print it, into an event.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/sources/kernel/event_store.h"
#include "runtime/sources/kernel/print_format.h"
#include "runtime/sources/kernel/syscall_text.h"

namespace dtq::kernel {

// To look up a std::string key by a view.
struct NameHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view name) const {
    return std::hash<std::string_view>()(name);
  }
};

template <typename T>
using ByName = boost::unordered_flat_map<std::string, T, NameHash, std::equal_to<>>;

class EventText {
 public:
  // `name` is GROUP:NAME, or NAME alone. The whole of `text` is the field `trace`.
  void add(std::string_view name, std::string_view text, Event event, EventStore& store);

 private:
  enum class Style : std::uint8_t { unknown, known, syscall_entry, syscall_exit, message };

  struct Syntax {
    Kind* kind;
    Style style;
    std::optional<PrintFormat> format;
  };

  const Syntax& syntax_of(std::string_view name, EventStore& store);
  bool parse(const Syntax& syntax, std::string_view text);

  ByName<Syntax> syntaxes_;
  SyscallText syscalls_;
  std::vector<Value> values_;
};

// The group of a kernel tracepoint, for a trace that leaves it out. Empty if it is not known.
std::string_view group_of(std::string_view name);

}  // namespace dtq::kernel
