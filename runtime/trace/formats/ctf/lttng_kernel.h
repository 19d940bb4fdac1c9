// LTTng's kernel tracer has names of its own for tracepoints and their fields. This tells its
// events again in the kernel's terms, for the providers.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/trace/formats/kernel/learned_format.h"

namespace dtq::ctf {

// Null if there is none of that name.
const kernel::Value* find_value(std::span<const kernel::Value> values, std::string_view name);
std::optional<std::int32_t> find_id(std::span<const kernel::Value> values, std::string_view name);

struct KernelName {
  std::string group;
  std::string name;
};

// Nothing if no provider has a use for the event as a tracepoint.
std::optional<KernelName> kernel_name_of(std::string_view event);

class KernelFields {
 public:
  // The result lasts until the next call.
  std::span<const kernel::Value> translate(const KernelName& name,
                                           std::span<const kernel::Value> values);

 private:
  void translate_entry(std::string_view call, std::span<const kernel::Value> values);
  void add_argument(const kernel::Value* value);
  void translate_field(kernel::Value value);
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  std::vector<kernel::Value> values_;
  std::vector<kernel::Value> strings_;
  std::deque<std::string> texts_;
  std::uint64_t string_count_ = 0;
};

}  // namespace dtq::ctf
