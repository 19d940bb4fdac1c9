// Matches the completions of block I/O to what threads asked for.
//
// Tracepoints give no identity to an I/O, only its sectors. Between the two ends the block layer
// merges neighbours into one request and splits what is too large, so one completion may end
// several I/Os, or only a part of one.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

namespace dtq {

// In sectors of 512 bytes. A flush has none.
struct BlockRange {
  enum class Operation : std::uint8_t { read, write, discard, flush };

  std::uint32_t device = 0;
  Operation operation = Operation::read;
  std::uint64_t sector = 0;
  std::uint32_t count = 0;

  std::uint64_t end() const { return sector + count; }
  auto operator<=>(const BlockRange&) const = default;
};

struct BlockIo {
  BlockRange range;
  std::uint64_t serial = 0;
  std::int32_t tid = 0;
  // bufinfo_t's b_flags.
  int flags = 0;
  // Whether it is not done until the data is on the medium (FUA).
  bool is_durable = false;
  int error = 0;
  std::uint32_t failed_sectors = 0;
};

struct BlockCompletion {
  BlockRange range;
  int error = 0;
  bool is_durable = false;
  // Of a device that takes I/Os as they come, such as device-mapper, and makes no requests of them.
  bool is_of_bio = false;
};

class PendingIo {
 public:
  void add(const BlockIo& io);
  std::size_t size() const { return entries_.size(); }

  // The kernel has split the I/O that holds `front`. Before Linux 4.12 it then queues the rest
  // again.
  void split(const BlockRange& front);
  // Whether the range is such a rest. Says so only once.
  bool take_rest(const BlockRange& range, std::int32_t tid);

  // Adds the I/Os that are now done to `done`. Says whether the completion was part of any.
  bool complete(const BlockCompletion& completion, std::vector<BlockIo>& done);

 private:
  // The device, the operation and the first sector.
  using Key = std::tuple<std::uint32_t, BlockRange::Operation, std::uint64_t>;

  struct Entry {
    BlockIo io;
    // 0 in a write whose data is out, but which still waits for the flush that makes it durable.
    std::uint32_t sectors_left;
    std::uint64_t rest_sector = 0;
  };

  using Entries = std::multimap<Key, Entry>;

  static Key key_of(const BlockRange& range) {
    return {range.device, range.operation, range.sector};
  }

  Entries::iterator find_holder(const BlockRange& range);
  bool complete_empty(const BlockCompletion& completion, std::vector<BlockIo>& done);
  void advance(Entries::iterator entry, const BlockCompletion& completion, std::uint32_t sectors,
               std::vector<BlockIo>& done);
  void finish(Entries::iterator entry, std::vector<BlockIo>& done);

  Entries entries_;
};

}  // namespace dtq
