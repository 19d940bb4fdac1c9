// Has a decoder go through its input block by block, and copies of it decode later blocks meanwhile
// on other threads. The events come in the same blocks for any number of threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "runtime/abi/capture_plan.h"
#include "runtime/base/input/blocks_ahead.h"
#include "runtime/base/input/input.h"
#include "runtime/base/input/text_block.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/reader.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq {

class BlockFeed {
 public:
  BlockFeed(EventDecoder& decoder, TraceReport& report) : decoder_(&decoder), report_(&report) {}

  // Until this is called, nothing is read ahead. The input cannot be rewound afterwards.
  void share_work(std::size_t jobs);

  // Replaces the block's events by the next, with `order` as for EventBlock::clear().
  ReadStatus read(EventBlock& events, EventOrder order);

 private:
  // What a copy of the decoder works with. It is used for block after block.
  struct Helper {
    explicit Helper(const Input& whole) : input(Input::stand_in_for(whole)) {}

    Input input;
    TraceReport report;
    std::unique_ptr<EventDecoder> decoder;
    // The original's, when the copy was made.
    std::uint64_t lessons = 0;
  };

  struct Ahead {
    // Null if the block is left to the decoder itself.
    std::unique_ptr<Helper> helper;
    EventBlock events;
    // Where its whole records seem to begin.
    std::uint64_t start = 0;
    bool is_decoded = false;
    // Whether the decoder has come to `start`, or gone past it.
    bool is_reached = false;
  };

  void prepare(Ahead& ahead);
  void decode(const TextBlock& block, Ahead& ahead) const;
  bool adopt(Ahead& ahead, EventBlock& events);

  EventDecoder* decoder_;
  TraceReport* report_;
  std::size_t jobs_ = 1;
  EventOrder order_ = EventOrder::serial;
  std::uint64_t blocks_prepared_ = 0;
  std::uint64_t misses_in_a_row_ = 0;
  // The block with which the next read begins.
  Ahead* reached_ = nullptr;
  std::optional<BlocksAhead<Ahead>> ahead_;
};

}  // namespace dtq
