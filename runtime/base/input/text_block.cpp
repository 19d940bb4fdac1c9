#include "runtime/base/input/text_block.h"

#include "runtime/base/input/byte_stream.h"
#include "runtime/base/input/input.h"

namespace dtq {

// The text begins as far into a cache line as it does in the page cache. On Zen 3 the kernel copies
// five times slower to a place just a few bytes further into a page, which is where malloc's are.
void TextBlock::place_at(std::uint64_t offset) {
  constexpr std::size_t cache_line = 64;
  if (!buffer_) {
    buffer_ = std::make_unique<char[]>(headroom + cache_line + capacity + Input::padding);
  }
  char* const earliest = buffer_.get() + headroom;
  start_ = earliest + ((offset - reinterpret_cast<std::uintptr_t>(earliest)) % cache_line);
  offset_ = offset;
}

void TextBlock::load() {
  if (file_ != nullptr) {
    file_->read_skipped(offset_, {start_, size_});
  }
}

}  // namespace dtq
