#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

namespace dtq {

class FileStream;

// A stretch of an Input's content that is read before its turn. It begins and ends anywhere.
class TextBlock {
 public:
  static constexpr std::size_t capacity = std::size_t{256} << 10;

  // Input::read_block leaves the bytes of a plain file where they are, so that another thread can
  // do the copying. This does it. Throws Error.
  void load();

  // Input::padding bytes after it may be read.
  std::string_view text() const { return {start_, size_}; }
  // Where it lies in the content.
  std::uint64_t offset() const { return offset_; }

 private:
  friend class Input;

  // Room before the text for the unfinished end of the previous block.
  static constexpr std::size_t headroom = std::size_t{16} << 10;

  // Readies the block for the text at that offset.
  void place_at(std::uint64_t offset);

  std::unique_ptr<char[]> buffer_;
  char* start_ = nullptr;
  std::size_t size_ = 0;
  std::uint64_t offset_ = 0;
  // Null if the bytes are here already.
  const FileStream* file_ = nullptr;
};

// Stands between an Input and its own content, and keeps some blocks in hand.
class BlockQueue {
 public:
  virtual ~BlockQueue() = default;

  // The block lasts until the next call. Null at the end of the content.
  virtual const TextBlock* next_block() = 0;
  // Whether next_block() has something to give without reading.
  virtual bool has_block() const = 0;
};

}  // namespace dtq
