#include "runtime/engine/loops.h"

#include "runtime/engine/state/fault.h"

namespace dtq {

void Loops::begin(const Aggregation& aggregation, const Options& options,
                  const StringPool& strings) {
  const Report report({&aggregation}, options, strings);
  const auto count = truncations_.find(&aggregation);
  const std::vector<bool> is_kept = count != truncations_.end()
                                        ? top_entries(aggregation, count->second, strings)
                                        : std::vector<bool>(report.size(), true);
  Loop loop = {aggregation.spec().keys.size()};
  loop.keys.reserve(report.size() * loop.width);
  for (std::size_t row = 0; row < report.size(); ++row) {
    if (is_kept[report.entry(row)]) {
      loop.keys.insert(loop.keys.end(), report.key(row).begin(), report.key(row).end());
    }
  }
  loops_.push_back(std::move(loop));
}

const Word* Loops::next_key() {
  if (loops_.empty()) {
    return nullptr;  // begin() ran out of memory, and the run is ending
  }
  Loop& loop = loops_.back();
  if (loop.next == loop.keys.size()) {
    loops_.pop_back();
    return nullptr;
  }
  return &loop.keys[std::exchange(loop.next, loop.next + loop.width)];
}

void Loops::gather(std::span<const Word> action, std::size_t most_bytes) {
  if ((queue_.size() + action.size()) * sizeof(Word) > most_bytes) {
    throw Fault{FaultKind::illegal_operation, 0,
                "this clause's output does not fit in memory; raise -x statesize"};
  }
  queue_.insert(queue_.end(), action.begin(), action.end());
}

}  // namespace dtq
