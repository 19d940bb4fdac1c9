#include "runtime/input/text_block.h"

#include "runtime/input/byte_stream.h"

namespace dtq {

void TextBlock::load() {
  if (file_ != nullptr) {
    file_->read_skipped(offset_, {start(), size_});
  }
}

}  // namespace dtq
