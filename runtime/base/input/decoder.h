#pragma once

#include <fmt/core.h>

#include <optional>
#include <string_view>
#include <utility>

#include "runtime/base/input/byte_stream.h"

namespace dtq {

// Feeds a decoder until it yields something.
class Decoder : public ByteStream {
 public:
  Decoder(std::string head, std::unique_ptr<ByteStream> from, std::string_view format)
      : pending_(std::move(head)), from_(std::move(from)), format_(format) {}

  std::size_t read(std::span<char> into) final {
    while (!failure_) {
      const Step step = decode(std::string_view(pending_).substr(used_), into);
      used_ += step.taken;
      may_hold_more_ = step.given == into.size() || (step.given > 0 && used_ < pending_.size());
      if (step.given > 0) {
        return step.given;
      }
      if (step.taken == 0 && !failure_ && !refill()) {
        if (is_complete() && pending_.empty()) {
          return 0;
        }
        fail("is cut off");
      }
    }
    throw DamagedStream(*failure_);
  }

  bool would_block() const final { return !may_hold_more_ && from_->would_block(); }

 protected:
  struct Step {
    std::size_t taken;
    std::size_t given;
  };

  void fail(std::string_view cause) { failure_ = fmt::format("the {} data {}", format_, cause); }

 private:
  virtual Step decode(std::string_view from, std::span<char> into) = 0;
  virtual bool is_complete() const = 0;

  bool refill() {
    constexpr std::size_t chunk = std::size_t{32} << 10;
    pending_.erase(0, std::exchange(used_, 0));
    const std::size_t kept = pending_.size();
    pending_.resize(kept + chunk);
    const std::size_t count = from_->read(std::span(pending_).subspan(kept));
    pending_.resize(kept + count);
    return count > 0;
  }

  std::string pending_;
  std::size_t used_ = 0;
  std::unique_ptr<ByteStream> from_;
  std::string_view format_;
  bool may_hold_more_ = true;
  std::optional<std::string> failure_;
};

}  // namespace dtq
