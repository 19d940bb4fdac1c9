#include "runtime/trace/live/app/block_reader.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace dtq::live::app {
namespace {

constexpr std::size_t word_bits = 64;

// A thread marks its block as busy with a plain store, which other CPUs see a moment later.
constexpr Time store_delay = 50'000;

// A thread that is stopped in the middle of a record holds back all other events for this long. If
// it goes on after that, its event is reported as late.
constexpr Time patience = 2'000'000'000;

}  // namespace

Time BlockReader::read(Time now, Listener& listener) {
  Time complete_until = now;
  for (std::size_t first = 0; first < cursors_.size(); first += word_bits) {
    std::uint64_t taken = shared((*area_)->taken[first / word_bits]);
    for (; taken != 0; taken &= taken - 1) {
      if (const std::size_t index = first + std::countr_zero(taken); index < cursors_.size()) {
        complete_until = std::min(complete_until, read_block(index, now, listener));
      }
    }
  }
  shared((*area_)->is_full) = 0;
  last_read_ = now;
  return complete_until - std::min(complete_until, store_delay);
}

Time BlockReader::read_block(std::size_t index, Time now, Listener& listener) {
  probe::Block& block = area_->blocks()[index];
  Cursor& cursor = cursors_[index];
  cursor.floor = cursor.floor.value_or(last_read_);
  const std::uint64_t state = shared(block.state);
  const bool is_ready = (state & probe::block_is_ready) != 0;
  if (is_ready) {
    const probe::BlockOwner owner = block.owner;
    const bool has_ended = listener.begin_block(owner);
    const std::uint64_t used = state & ~std::uint64_t{probe::block_flags};
    if (!cursor.is_damaged && !read_records(block, used, cursor, listener)) {
      cursor.is_damaged = true;
      listener.found_damage();
    }
    if (has_ended || (state & probe::block_is_closed) != 0) {
      free_block(index);
      return now;
    }
  }
  if (is_ready && (state & probe::block_is_busy) == 0) {
    cursor.floor = now;
    cursor.busy_since.reset();
    return now;
  }
  cursor.busy_since = cursor.busy_since.value_or(now);
  return now - *cursor.busy_since < patience ? *cursor.floor : now;
}

// The records are copied first, so that they cannot change between being checked and being used.
bool BlockReader::read_records(const probe::Block& block, std::size_t used, Cursor& cursor,
                               Listener& listener) {
  if (used > sizeof block.records || used < cursor.offset) {
    return false;
  }
  copy_.assign(reinterpret_cast<const char*>(block.records) + cursor.offset, used - cursor.offset);
  cursor.offset = used;
  std::string_view rest = copy_;
  for (probe::Record record; rest.size() >= sizeof record; rest.remove_prefix(record.size)) {
    std::memcpy(&record, rest.data(), sizeof record);
    if (record.size < sizeof record || record.size > rest.size() ||
        !listener.take(record, rest.substr(sizeof record, record.size - sizeof record))) {
      return false;
    }
    cursor.floor = std::max(*cursor.floor, record.time);
    cursor.busy_since.reset();
  }
  return rest.empty();
}

void BlockReader::free_block(std::size_t index) {
  cursors_[index] = {};
  shared(area_->blocks()[index].state) = 0;
  shared((*area_)->taken[index / word_bits]) &= ~(std::uint64_t{1} << (index % word_bits));
}

}  // namespace dtq::live::app
