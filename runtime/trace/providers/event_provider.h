// event:GROUP::NAME — the raw layer: each tracepoint and sample under its own name, with its own
// fields as args->NAME, and a tracepoint's first ones also as arg0 to arg9.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/tracepoint_format.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq {

class EventProbe {
 public:
  EventProbe(RowWriter& rows, const EventType& type);

  ProbeId id() const { return id_; }

  // It is called again when the type has changed, and when the plan is known.
  void refresh();
  bool reads_payload() const { return !fields_.empty(); }
  bool reads_measures() const { return !measures_.empty(); }

  // Sets the planned fields of the last row.
  void set(const Event& event) const;

 private:
  struct Binding {
    PayloadField field;
    Column column;
    // The column's.
    FieldType type;
  };

  bool is_read(Column column) const;
  void bind(const PayloadField& field);
  void bind(const Binding& binding);

  RowWriter* rows_;
  const EventType* type_;
  Signature* signature_;
  ProbeId id_;
  std::vector<Binding> fields_;
  // By their words.
  std::vector<std::pair<std::size_t, Column>> measures_;
};

}  // namespace dtq
