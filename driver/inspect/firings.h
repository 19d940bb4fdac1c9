// A trace as plain firings with all their fields, for the commands that run no script.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "driver/session/trace.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/output/json.h"

namespace dtq {

using FiringValue = std::variant<std::int64_t, std::uint64_t, double, std::string_view>;

// One firing, with only the fields that it has. It lasts until the next one.
struct RawFiring {
  Time time = 0;
  ProbeId probe = 0;
  const ProbeName* name = nullptr;
  ThreadIdentity thread;
  std::string_view execname;
  std::vector<std::pair<std::string_view, FiringValue>> fields;
  std::vector<std::pair<Region, std::string_view>> memory;

  // In line, where comparing with a literal costs next to nothing.
  [[gnu::always_inline]] const FiringValue* find(std::string_view field) const {
    for (const auto& [field_name, value] : fields) {
      if (is_same_name(field, field_name)) {
        return &value;
      }
    }
    return nullptr;
  }
  // Empty if there is no such string.
  [[gnu::always_inline]] std::string_view text(std::string_view field) const {
    const auto* value = std::get_if<std::string_view>(find(field));
    return value == nullptr ? std::string_view() : *value;
  }
};

// A copy that lasts as long as the trace does. One that is used again needs no new memory.
class KeptFiring {
 public:
  void assign(const RawFiring& firing);
  const RawFiring& firing() const { return firing_; }

 private:
  RawFiring firing_;
  std::vector<char> bytes_;
};

// Captured memory without the NUL that ends it, if it is a C string.
std::string_view without_terminator(std::string_view bytes);

// Starts the trace and reads it to its end, with the probes that match one of the patterns. A
// thread's end comes as a firing of `thread_gone_probe`. `before_batch` precedes a batch's firings
// and `after_batch` follows them.
struct FiringVisitor {
  std::function<void(const RawFiring&)> firing;
  std::function<void(const Batch&)> before_batch = [](const Batch&) {};
  std::function<void()> after_batch = [] {};
  // As in CapturePlan.
  std::function<bool(const ProbeName&)> leaves_out = {};
};
void read_firings(Trace& trace, const std::vector<ProbeName>& patterns,
                  const FiringVisitor& visitor);

// As `dtq dump` shows them: strings are quoted, and what looks like an address is in hexadecimal.
void append_value_text(std::string& out, std::string_view name, const FiringValue& value);

// As a member of an object.
void add_field(Json& json, std::string_view name, const FiringValue& value);

}  // namespace dtq
