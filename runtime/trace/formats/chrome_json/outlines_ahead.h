// Parses the events of a file's later blocks on other threads, while the file is surveyed.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "runtime/base/input/blocks_ahead.h"
#include "runtime/base/input/input.h"
#include "runtime/base/input/text_block.h"
#include "runtime/trace/formats/chrome_json/trace_event.h"

namespace dtq::chrome {

// A thread can only guess where a block's events begin. So an outline is used only if the survey
// comes to its very offset, and whatever has none is left to the survey. That is damage, metadata,
// profiles and events that lie in two blocks, and so threads cannot change an answer or a message.
class OutlinesAhead {
 public:
  // The input can be rewound once this is gone.
  OutlinesAhead(Input& input, std::size_t jobs);
  ~OutlinesAhead();

  // Consumes the event that begins the window, if it has an outline. That lasts until the input is
  // read again.
  const Outline* take();

 private:
  struct Parser;
  struct Block {
    std::unique_ptr<Parser> parser;
    std::vector<Outline> outlines;
    std::size_t next = 0;
  };

  static void parse(const TextBlock& text, Block& block);

  Input* input_;
  BlocksAhead<Block> blocks_;
};

}  // namespace dtq::chrome
