#include "runtime/trace/providers/pending_io.h"

#include <algorithm>

namespace dtq {
namespace {

// More than any machine has in flight. Only I/Os whose completions the trace lacks reach it.
constexpr std::size_t max_pending = std::size_t{1} << 18;
// How many later I/Os may lie inside one that is split.
constexpr int max_overlaps = 64;

}  // namespace

void PendingIo::add(const BlockIo& io) {
  if (entries_.size() >= max_pending) {
    std::erase_if(entries_, [&](const auto& entry) {
      return entry.second.io.serial + (max_pending / 2) < io.serial;
    });
  }
  entries_.emplace(key_of(io.range), Entry{io, io.range.count});
}

// The I/O that the range's first sector belongs to. Where several read the same sector, one that
// fits the range goes first. Then the latest does, so that a lost completion spoils no later match.
PendingIo::Entries::iterator PendingIo::find_holder(const BlockRange& range) {
  auto best = entries_.end();
  int best_fit = 0;
  auto entry = entries_.upper_bound(key_of(range));
  for (int step = 0; step < max_overlaps && entry != entries_.begin(); ++step) {
    const BlockRange& other = (--entry)->second.io.range;
    if (other.device != range.device || other.operation != range.operation) {
      break;
    }
    if (other.end() <= range.sector || entry->second.sectors_left == 0) {
      continue;
    }
    if (other == range) {
      return entry;
    }
    const int fit = other.sector == range.sector && other.count < range.count ? 2 : 1;
    if (fit > best_fit) {
      best = entry;
      best_fit = fit;
    }
  }
  return best;
}

void PendingIo::split(const BlockRange& front) {
  const BlockRange beyond = {front.device, front.operation, front.end(), 0};
  if (const auto entry = find_holder(beyond); entry != entries_.end()) {
    entry->second.rest_sector = front.end();
  }
}

bool PendingIo::take_rest(const BlockRange& range, std::int32_t tid) {
  const auto entry = find_holder(range);
  if (entry == entries_.end() || range.sector == 0 || entry->second.rest_sector != range.sector ||
      entry->second.io.range.end() != range.end() || entry->second.io.tid != tid) {
    return false;
  }
  entry->second.rest_sector = 0;
  return true;
}

void PendingIo::finish(Entries::iterator entry, std::vector<BlockIo>& done) {
  done.push_back(entry->second.io);
  entries_.erase(entry);
}

// A request with a flush in it completes once more, with no sectors, when the flush has.
bool PendingIo::complete_empty(const BlockCompletion& completion, std::vector<BlockIo>& done) {
  const BlockRange& range = completion.range;
  auto [entry, last] = entries_.equal_range(key_of(range));
  entry = std::find_if(entry, last, [](const auto& e) { return e.second.sectors_left == 0; });
  if (entry == last && completion.is_of_bio && range.sector > 0) {
    // A driver that has stepped through a bio leaves it at its end.
    entry = find_holder({range.device, range.operation, range.sector - 1, 1});
    last = entries_.end();
    entry = entry != last && entry->second.io.range.end() == range.sector ? entry : last;
  }
  if (entry == last) {
    return false;
  }
  BlockIo& io = entry->second.io;
  io.error = completion.error != 0 ? completion.error : io.error;
  finish(entry, done);
  return true;
}

bool PendingIo::complete(const BlockCompletion& completion, std::vector<BlockIo>& done) {
  if (completion.range.count == 0) {
    return complete_empty(completion, done);
  }
  bool is_known = false;
  for (BlockRange rest = completion.range; rest.count > 0;) {
    const auto entry = find_holder(rest);
    std::uint64_t step = rest.count;
    if (entry == entries_.end()) {
      // These sectors are of a task that is not traced, or from before the trace.
      const auto next = entries_.upper_bound(key_of(rest));
      if (next != entries_.end() && next->first < Key{rest.device, rest.operation, rest.end()}) {
        step = next->second.io.range.sector - rest.sector;
      }
    } else {
      is_known = true;
      step = std::min(step, entry->second.io.range.end() - rest.sector);
      advance(entry, completion, static_cast<std::uint32_t>(step), done);
    }
    rest.sector += step;
    rest.count -= static_cast<std::uint32_t>(step);
  }
  return is_known;
}

void PendingIo::advance(Entries::iterator entry, const BlockCompletion& completion,
                        std::uint32_t sectors, std::vector<BlockIo>& done) {
  BlockIo& io = entry->second.io;
  entry->second.sectors_left -= std::min(sectors, entry->second.sectors_left);
  if (completion.error != 0) {
    io.error = completion.error;
    io.failed_sectors = std::min(io.failed_sectors + sectors, io.range.count);
  }
  if (completion.is_of_bio) {
    // The last part of a split bio is the bio itself, which waits for the other parts.
    if (completion.range.end() >= io.range.end()) {
      finish(entry, done);
    }
    return;
  }
  // A device without FUA gets a plain write and then a flush.
  const bool awaits_flush = io.is_durable && !completion.is_durable && io.error == 0;
  if (entry->second.sectors_left == 0 && !awaits_flush) {
    finish(entry, done);
  }
}

}  // namespace dtq
