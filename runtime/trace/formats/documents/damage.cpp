#include "runtime/trace/formats/documents/damage.h"

#include <fmt/format.h>

namespace dtq::documents {

void report_damage(const Damage& damage, const Input& input, std::uint64_t offset,
                   TraceReport& report, std::uint64_t count) {
  const bool is_cut = dynamic_cast<const Cut*>(&damage) != nullptr;
  if (!is_cut || !input.was_stopped()) {
    report.add_loss(is_cut ? Loss::input_truncated : Loss::records_damaged, input.name(),
                    fmt::format("byte {}", offset), damage.what(), count);
  }
}

void refuse(const Damage& damage, const Input& input, std::uint64_t offset,
            std::string_view consequence) {
  if (input.was_stopped()) {
    throw Error(fmt::format("stopped before {} gave any event", input.name()));
  }
  throw Error(fmt::format("cannot read {}: byte {}: {}, and {}", input.name(), offset,
                          input.damage().value_or(damage.what()), consequence));
}

}  // namespace dtq::documents
