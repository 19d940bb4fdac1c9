// Decodes the lines of an Input on other threads, before their turn.
//
// The reader goes through the window as it does with one thread, and before each line asks whether
// that has been decoded already. What a line means may depend on those before it, and a line may be
// damaged or lie in two blocks: all that is left to the reader. So threads cannot change an answer
// or a message, as long as a decoded line is what the reader would have made of it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "runtime/base/input/blocks_ahead.h"
#include "runtime/base/input/whole_lines.h"

namespace dtq {

// `Decoded` holds what is made of one block's lines, by `decode(const WholeLines&)`. Once this is
// destroyed, the input can be read no further.
template <typename Decoded>
class LinesAhead {
 public:
  // The reader's own share of the work keeps it from using more.
  static constexpr std::size_t max_jobs = 6;

  struct Found {
    const Decoded* decoded = nullptr;
    // Among the block's lines.
    std::uint32_t index = 0;
    // Up to the LF.
    std::uint32_t length = 0;

    explicit operator bool() const { return decoded != nullptr; }
  };

  // `prepare` is as for BlocksAhead.
  LinesAhead(Input& input, std::size_t jobs, std::function<void(Decoded&)> prepare)
      : input_(&input),
        blocks_(input, std::min(jobs, max_jobs), decode,
                [prepare = std::move(prepare)](Block& block) { prepare(block.decoded); }) {}

  // The line with which the window begins, if it has been decoded. It lasts as the window does,
  // but its views may be of another copy of the text.
  Found find() {
    Block* block = blocks_.current();
    for (; block != nullptr && block->next < block->lines.size(); ++block->next) {
      const std::uint64_t offset = block->offset + block->lines.start(block->next);
      if (offset == input_->offset()) [[likely]] {
        const std::uint32_t line = block->next++;
        return {&block->decoded, line, block->lines.length(line)};
      }
      if (offset > input_->offset()) {
        break;
      }
    }
    return {};
  }

 private:
  struct Block {
    std::uint64_t offset = 0;
    WholeLines lines;
    // The first line that the reader has not yet passed.
    std::uint32_t next = 0;
    Decoded decoded;
  };

  static void decode(const TextBlock& bytes, Block& block) {
    block.offset = bytes.offset();
    block.lines.find_in(bytes.text());
    block.next = 0;
    block.decoded.decode(block.lines);
  }

  Input* input_;
  BlocksAhead<Block> blocks_;
};

}  // namespace dtq
