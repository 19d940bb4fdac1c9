// Reads an Input's content in blocks, and decodes each on some thread before the window gets to it.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>

#include "runtime/base/input/input.h"
#include "runtime/base/input/text_block.h"
#include "runtime/base/threads/ordered_work.h"

namespace dtq {

// `Decoded` holds what is made of one block. A file is cut into the same blocks for any number of
// jobs. Once this is destroyed, the input can only be rewound.
template <typename Decoded>
class BlocksAhead final : BlockQueue {
 public:
  using Decode = std::function<void(const TextBlock&, Decoded&)>;
  // Runs on the reader's thread, and gives a block what it needs in order to be decoded.
  using Prepare = std::function<void(Decoded&)>;

  BlocksAhead(Input& input, std::size_t jobs, Decode decode, Prepare prepare = {})
      : input_(&input), prepare_(std::move(prepare)) {
    work_.emplace(jobs, [decode = std::move(decode)](Block& block, std::size_t /*worker*/) {
      block.bytes.load();
      decode(block.bytes, block.decoded);
    });
    input.read_through(this);
  }
  ~BlocksAhead() override { input_->read_through(nullptr); }

  // What was made of the latest block to enter the window, if any. It lasts until the next enters.
  Decoded* current() const { return current_; }

 private:
  struct Block {
    TextBlock bytes;
    Decoded decoded;
  };

  const TextBlock* next_block() override {
    if (std::exchange(current_, nullptr) != nullptr) {
      work_->pop();
    }
    read_blocks();
    if (waiting_ == 0) {
      work_.reset();
      return nullptr;
    }
    Block& block = work_->front();
    --waiting_;
    current_ = &block.decoded;
    return &block.bytes;
  }

  // Waits for a pipe's writer only with nothing in hand.
  void read_blocks() {
    while (work_ && work_->has_room() && input_->read_block(work_->vacant().bytes, waiting_ == 0)) {
      if (prepare_) {
        prepare_(work_->vacant().decoded);
      }
      work_->submit();
      ++waiting_;
    }
  }

  bool has_block() const override { return waiting_ > 0; }

  Input* input_;
  Prepare prepare_;
  Decoded* current_ = nullptr;
  // The blocks after the current one.
  std::size_t waiting_ = 0;
  // Until the content ends.
  std::optional<OrderedWork<Block>> work_;
};

}  // namespace dtq
