#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "driver/slices/slices.h"

namespace dtq {
namespace {

constexpr std::array<std::string_view, 5> span_bookkeeping = {
    "args[0]->serial", "args[0]->span", "args[0]->duration", "args[0]->thread", "args[0]->process"};

bool is_named(std::string_view field) {
  return field.starts_with("args->");
}

std::string memory_name(const RawFiring& firing, const Region& region) {
  const FiringValue address = static_cast<std::int64_t>(region.address);
  for (const auto& [name, value] : firing.fields) {
    if (value == address) {
      return fmt::format("*{}", name);
    }
  }
  return fmt::format("*{:#x}", region.address);
}

}  // namespace

std::string_view thread_name(const RawFiring& firing) {
  const std::string_view name = firing.text("args[0]->thread");
  return name.empty() ? firing.execname : name;
}

void visit_slice_fields(
    const RawFiring& firing,
    const std::function<void(std::string_view name, const FiringValue& value)>& visit) {
  for (const auto& [name, value] : firing.fields) {
    if (is_named(name)) {
      visit(name, value);
    }
  }
  // There the named arguments are also argN and memory.
  const bool is_app = firing.name->provider == "app";
  for (const auto& [region, bytes] : firing.memory) {
    if (!is_app) {
      const std::string text =
          std::string(without_terminator(bytes)) + (region.is_cut ? "..." : "");
      visit(memory_name(firing, region), std::string_view(text));
    }
  }
  for (const auto& [name, value] : firing.fields) {
    const bool restates =
        std::ranges::count(span_bookkeeping, name) > 0 || (is_app && is_implicit_field(name));
    if (!is_named(name) && !restates && value != FiringValue(std::string_view())) {
      visit(name, value);
    }
  }
}

}  // namespace dtq
