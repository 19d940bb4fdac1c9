// `perf record -z` puts the kernel's records through one zstd stream, and cuts that stream into
// compressed records wherever it likes. One of the kernel's records may thus span two of those.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

struct ZSTD_DCtx_s;

namespace dtq::perf {

class Decompressor {
 public:
  // Takes the next piece of the stream, once fill() has used up the last.
  void feed(std::string_view compressed);

  // What has been unpacked and not yet consumed. fill() invalidates the view.
  std::string_view window() const {
    return std::string_view(buffer_).substr(begin_, end_ - begin_);
  }
  void consume(std::size_t count) { begin_ += count; }
  // Makes the window at least `size` long; false if that takes more than has been fed.
  bool fill(std::size_t size);

  // The stream refers back to itself, so nothing after a gap or an error can be unpacked.
  bool is_broken() const { return is_broken_; }
  void note_gap() { is_broken_ = is_broken_ || context_ != nullptr; }

 private:
  bool unpack_more();

  struct FreeContext {
    void operator()(ZSTD_DCtx_s* context) const;
  };

  std::unique_ptr<ZSTD_DCtx_s, FreeContext> context_;
  std::string compressed_;
  std::size_t compressed_used_ = 0;
  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool is_broken_ = false;
};

}  // namespace dtq::perf
