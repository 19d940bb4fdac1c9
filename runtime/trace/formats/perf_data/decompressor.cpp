#include "runtime/trace/formats/perf_data/decompressor.h"

#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace dtq::perf {

void Decompressor::FreeContext::operator()(ZSTD_DCtx* context) const {
  ZSTD_freeDCtx(context);
}

void Decompressor::feed(std::string_view compressed) {
  if (!context_) {
    context_.reset(ZSTD_createDCtx());
  }
  if (!context_) {
    throw std::bad_alloc();
  }
  compressed_ = compressed;
  compressed_used_ = 0;
  is_broken_ = is_broken_ || compressed.empty();
}

bool Decompressor::fill(std::size_t size) {
  while (window().size() < size) {
    if (is_broken_ || !unpack_more()) {
      return false;
    }
  }
  return true;
}

bool Decompressor::unpack_more() {
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  buffer_.resize(std::max(buffer_.size(), end_ + ZSTD_DStreamOutSize()));

  ZSTD_inBuffer from = {compressed_.data(), compressed_.size(), compressed_used_};
  ZSTD_outBuffer to = {buffer_.data(), buffer_.size(), end_};
  is_broken_ = ZSTD_isError(ZSTD_decompressStream(context_.get(), &to, &from)) != 0;
  const bool has_moved = from.pos > compressed_used_ || to.pos > end_;
  compressed_used_ = from.pos;
  end_ = to.pos;
  return has_moved;
}

}  // namespace dtq::perf
