#include "runtime/trace/providers/span_provider.h"

#include "runtime/abi/catalogue.h"
#include "runtime/trace/model/span_step.h"

namespace dtq {

SpanProvider::SpanProvider(RowWriter& rows) : rows_(&rows) {
  for (const Field& field : span_signature().fields) {
    columns_.push_back(&rows.column(field.name, field.type));
  }
}

SpanProvider::Probes SpanProvider::offer(const EventType& type) {
  const auto [opening, closing] = span_probes(type);
  return {rows_->offer(opening, type.signature), rows_->offer(closing, type.signature)};
}

bool SpanProvider::fire(ProbeId probe, Time time, const ThreadIdentity& thread,
                        const Span& span) const {
  if (!rows_->filter().occurs(probe)) {
    return false;
  }
  rows_->batch().append(probe, time, thread);
  rows_->set_argument(0, std::nullopt);  // args[0] has no address
  rows_->set(*columns_[0], span.duration);
  rows_->set(*columns_[1], span.serial);
  rows_->set_string(*columns_[2], span.id);
  rows_->set_string(*columns_[3], span.process);
  rows_->set_string(*columns_[4], span.thread);
  return true;
}

}  // namespace dtq
