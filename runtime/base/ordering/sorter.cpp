#include "runtime/base/ordering/sorter.h"

#include <utility>

namespace dtq {

void Sorter::add(const ReadyRun& run) {
  const bool goes_on = run.strand == every_strand && first_header(run.events).time >= run_latest_ &&
                       run.events.size() <= static_cast<std::size_t>(block_end_ - tail_);
  if (!goes_on) {
    begin_run(run.events.size());
  }
  tail_ += run.events.copy(tail_, run.events.size());
  run_latest_ = run.last_time;
  if (run.strand != every_strand) {
    close_run(run.strand);
  }
}

Time Sorter::time_of_first_rival() const {
  const Time last = std::min(runs_.front().last_time, due_);
  Time limit = last == never ? never : last + 1;
  seek_rival(1, limit);
  seek_rival(2, limit);
  return limit;
}

// No run in the heap is earlier than the one above it, so few are looked at.
void Sorter::seek_rival(std::size_t place, Time& limit) const {
  if (place >= runs_.size() || runs_[place].time >= limit) {
    return;
  }
  if (runs_.front().keeps_order_with(runs_[place])) {
    limit = runs_[place].time;
    return;
  }
  seek_rival((2 * place) + 1, limit);
  seek_rival((2 * place) + 2, limit);
}

void Sorter::end_round(Time slack) {
  const Time promised = std::exchange(latest_of_last_round_, latest_);
  due_ = std::max(due_, std::min(promised, latest_ - std::min(slack, latest_)));
}

void Sorter::finish() {
  close_run();
  due_ = std::max(due_, latest_);
}

std::optional<Time> Sorter::origin() const {
  return earliest_ <= watermark_ ? std::optional(earliest_) : std::nullopt;
}

void Sorter::begin_run(std::size_t room) {
  close_run();
  if (room > static_cast<std::size_t>(block_end_ - tail_)) {
    begin_block();
  }
}

void Sorter::close_run(Strand strand) {
  if (run_begin_ == tail_) {
    return;
  }
  runs_.push_back(
      {header_at(run_begin_).time, runs_closed_++, run_begin_, tail_, run_latest_, block_, strand});
  std::ranges::push_heap(runs_, [](const Run& a, const Run& b) { return b.precedes(a); });
  ++blocks_[block_].users;
  run_begin_ = tail_;
  latest_ = std::max(latest_, run_latest_);
}

void Sorter::drop_first_run() {
  leave_block(runs_.front().block);
  const Run last = runs_.back();
  runs_.pop_back();
  if (!runs_.empty()) {
    replace_first_run(last);
  }
}

void Sorter::begin_block() {
  static_assert(sizeof(Header) + max_event_size <= block_size);
  if (!blocks_.empty()) {
    leave_block(block_);
  }
  if (free_blocks_.empty()) {
    free_blocks_.push_back(static_cast<std::uint32_t>(blocks_.size()));
    blocks_.push_back({std::make_unique_for_overwrite<char[]>(block_size)});
  }
  block_ = free_blocks_.back();
  free_blocks_.pop_back();
  blocks_[block_].users = 1;
  run_begin_ = blocks_[block_].bytes.get();
  tail_ = run_begin_;
  block_end_ = run_begin_ + block_size;
}

void Sorter::leave_block(std::uint32_t block) {
  if (--blocks_[block].users == 0) {
    free_blocks_.push_back(block);
  }
}

}  // namespace dtq
