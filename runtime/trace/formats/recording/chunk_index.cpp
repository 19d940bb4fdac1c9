#include "runtime/trace/formats/recording/chunk_index.h"

#include <algorithm>
#include <limits>

#include "runtime/trace/formats/recording/bytes.h"

namespace dtq::recording {
namespace {

void take_blocks(ByteReader& in, std::vector<ChunkIndex::Block>& blocks) {
  std::uint64_t offset = 0;
  std::uint64_t unpacked = 0;
  for (std::size_t left = in.count(); left > 0; --left) {
    const auto kind = std::min(in.number(), static_cast<std::uint64_t>(BlockKind::unknown));
    blocks.push_back({static_cast<BlockKind>(kind),
                      std::string(in.string()),
                      {in.small_number(), in.small_number(), in.fixed(4)},
                      static_cast<std::uint32_t>(offset)});
    offset += blocks.back().info.stored_size;
    unpacked += blocks.back().info.size;
    if (std::max(offset, unpacked) > max_section_bytes) {
      malformed("a chunk is too large");
    }
  }
}

}  // namespace

std::uint64_t ChunkIndex::rows() const {
  std::uint64_t total = 0;
  for (const Lane& lane : lanes) {
    total += lane.rows;
  }
  return total;
}

std::string encode(const ChunkIndex& index) {
  std::string out;
  put_number(out, index.origin);
  put_number(out, index.start);
  put_number(out, index.watermark - index.start);
  put_number(out, index.time_unit);
  put_number(out, index.threads.size());
  for (const ChunkIndex::Thread& thread : index.threads) {
    put_number(out, thread.slot);
    put_signed(out, thread.pid);
    put_signed(out, thread.tid);
    put_string(out, thread.name);
  }
  put_number(out, index.lanes.size());
  for (const ChunkIndex::Lane& lane : index.lanes) {
    put_number(out, lane.probe);
    put_number(out, lane.thread);
    put_number(out, lane.rows);
  }
  put_number(out, index.blocks.size());
  for (const ChunkIndex::Block& block : index.blocks) {
    put_number(out, static_cast<std::uint64_t>(block.kind));
    put_string(out, block.name);
    put_number(out, block.info.stored_size);
    put_number(out, block.info.size);
    put_fixed(out, block.info.checksum, 4);
  }
  return out;
}

ChunkIndex decode_chunk_index(std::string_view head) {
  ByteReader in(head);
  ChunkIndex index;
  index.origin = in.number();
  index.start = in.number();
  index.watermark = index.start + in.number_up_to(std::numeric_limits<Time>::max() - index.start);
  index.time_unit = in.number();
  for (std::size_t left = in.count(); left > 0; --left) {
    index.threads.push_back({in.small_number(), static_cast<std::int32_t>(in.signed_number()),
                             static_cast<std::int32_t>(in.signed_number()),
                             std::string(in.string())});
  }
  for (std::size_t left = in.count(); left > 0; --left) {
    index.lanes.push_back({in.small_number(), in.small_number(), in.small_number()});
    if (index.lanes.back().thread >= index.threads.size()) {
      malformed("an event names no known thread");
    }
  }
  if (index.time_unit == 0 || index.rows() > max_chunk_rows) {
    malformed("a number is out of range");
  }
  take_blocks(in, index.blocks);
  return index;
}

}  // namespace dtq::recording
