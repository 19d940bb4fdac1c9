// event:GROUP::NAME — the raw layer: each event under its own name, with its own fields.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/providers/provider.h"
#include "runtime/trace/providers/tracepoint_format.h"

namespace dtq {

// Those of a tracepoint that are its own, and then those that every tracepoint has.
std::vector<PayloadField> all_fields(const TracepointFormat& format);

// Adds the probe, with each of the fields as args->NAME.
ProbeId offer_event(Catalogue& catalogue, std::string group, std::string name,
                    std::span<const PayloadField> fields, const Signature& context);

// Copies fields from a payload to the last row: those that the script reads at one probe.
class PayloadColumns {
 public:
  // As args->NAME.
  void bind_names(std::span<const PayloadField> fields, ProbeFilter& filter, ProbeId probe);
  // As arg0 to arg9. Text has no address, so its argN is missing.
  void bind_positions(std::span<const PayloadField> fields, ProbeFilter& filter, ProbeId probe);

  bool empty() const { return bindings_.empty(); }
  void set(std::string_view payload, Batch& batch) const;

 private:
  struct Binding {
    PayloadField field;
    Column column;
    bool is_string_column;
  };

  void bind(const Binding& binding, ColumnMask wanted);

  std::vector<Binding> bindings_;
};

}  // namespace dtq
