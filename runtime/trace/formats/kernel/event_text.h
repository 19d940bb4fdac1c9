// Turns the text of a tracepoint, as ftrace, trace-cmd and perf script all print it, into an event.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/probe.h"
#include "runtime/base/text_hash.h"
#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/formats/kernel/learned_format.h"
#include "runtime/trace/formats/kernel/print_format.h"
#include "runtime/trace/formats/kernel/syscall_text.h"

namespace dtq::kernel {

template <typename T>
using ByName = boost::unordered_flat_map<std::string, T, TextHash, std::equal_to<>>;

class EventText {
 public:
  // `name` is GROUP:NAME, or NAME alone. An event of the type must follow.
  std::uint32_t type_of(std::string_view name, EventWriter& writer);
  // The whole of `text` is also the field `trace`.
  void add(std::uint32_t type, std::string_view text, Occurrence& event, EventWriter& writer);
  // From here on, a system call's text is read only as far as the script needs it. The plan
  // must outlast this.
  void start(const CapturePlan& plan, EventWriter& writer);

 private:
  enum class Style : std::uint8_t {
    unknown,
    known,
    syscall_entry,
    syscall_exit,
    message,
    bare_message
  };

  // What the script needs of an event. Only for a system call is that less than all.
  enum class Need : std::uint8_t { call, call_with_values, all };

  // How the text of one tracepoint is read.
  struct Syntax {
    Style style = Style::unknown;
    std::optional<PrintFormat> format;
    std::string_view hex_fields;
    ProbeName name;
    // Whether an event has shown its fields, from which the providers know what it is.
    bool is_learned = false;
    Need need = Need::all;
  };

  Need need_of(const ProbeName& event) const;
  bool add_call(const Syntax& syntax, std::string_view text, Occurrence& event,
                EventWriter& writer);
  bool parse(const Syntax& syntax, std::string_view text);

  const CapturePlan* plan_ = nullptr;
  ByName<std::uint32_t> types_;
  // By type.
  std::vector<Syntax> syntaxes_;
  // As uname gives it, for the names of constants.
  std::string machine_;
  SyscallText syscalls_;
  std::vector<Value> values_;
};

// The group of a kernel tracepoint, for a trace that leaves it out. Empty if it is not known.
std::string_view group_of(std::string_view name);

}  // namespace dtq::kernel
