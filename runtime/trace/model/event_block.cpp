#include "runtime/trace/model/event_block.h"

namespace dtq {

void Tally::meet(std::uint32_t number, std::uint32_t times) {
  size_ = std::max(size_, number + 1);
  counts_.resize(size_);
  counts_[number] = times;
  met_.insert(met_.end(), times != 0 ? 1 : 0, number);
}

std::string_view EventBlock::take_events(ByteBuffer& into) {
  std::swap(bytes_, into);
  forget_events();
  return into.bytes();
}

void EventBlock::forget_events() {
  bytes_.clear();
  size_ = 0;
  runs_.clear();
  last_key_ = 0;
  strand_ = every_strand;
}

void EventBlock::clear(EventOrder order) {
  forget_events();
  times_ = {};
  by_thread_ = order == EventOrder::per_thread ? ~Strand{0} : 0;
  alone_ = order == EventOrder::any ? lone_strand : 0;
  skipped_types.drain([](auto, auto) {});
  skipped_calls.drain([](auto, auto) {});
}

// Threads that take turns quickly leave short runs, which are quicker to merge than to keep apart.
void EventBlock::end_run() {
  constexpr std::size_t least_strand_bytes = 1 << 10;
  const std::size_t start = runs_.empty() ? 0 : runs_.back().end;
  if (start == bytes_.size()) {
    return;
  }
  const Run run = {bytes_.size(), last_key_,
                   bytes_.size() - start < least_strand_bytes ? every_strand : strand_};
  if (!runs_.empty() && run.strand == every_strand && runs_.back().strand == every_strand &&
      runs_.back().last <= Event(bytes_.data() + start).header.key()) {
    runs_.back() = run;
  } else {
    runs_.push_back(run);
  }
}

std::span<const EventBlock::Run> EventBlock::runs() {
  end_run();
  return runs_;
}

}  // namespace dtq
