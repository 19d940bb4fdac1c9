#include "runtime/trace/live/repeated_rows.h"

namespace dtq::live {

void RepeatedRows::follow(const Event& event, Time time, std::size_t first, Batch& batch) {
  if (event.header.kind == tally_closed) {
    // The last look at a tally may be older than its end.
    if (const auto kept = kept_.find(event.id(0));
        kept != kept_.end() && kept->second.serial == event.word(1)) {
      repeat(kept->second, event.word(2), time, batch);
      kept->second.serial = 0;
    }
    return;
  }
  event.for_each_part([&](const Part& part) {
    if (part.kind == tally_part && batch.size() > first &&
        batch.rows().back().probe != thread_gone_probe) {
      Kept& kept = kept_[part.address >> 32];
      kept.serial = static_cast<std::uint32_t>(part.address);
      kept.row = batch.rows().back();
      kept.values.assign(batch.values(batch.size() - 1), batch.values(batch.size() - 1) + width_);
    }
  });
}

void RepeatedRows::repeat(const Kept& kept, std::size_t count, Time time, Batch& batch) const {
  for (; count > 0; --count) {
    batch.append(kept.row.probe, time, kept.row.thread);
    for (std::size_t column = 0; column < width_; ++column) {
      batch.set(Column(column), kept.values[column]);
    }
    batch.rows().back().missing = kept.row.missing;
  }
}

}  // namespace dtq::live
