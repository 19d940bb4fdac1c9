// The bytes of a trace, from a file or a pipe, with compression, UTF-16 and a byte-order mark
// undone.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/base/input/stop_request.h"
#include "runtime/base/output/whole_file.h"

namespace dtq {

class BlockQueue;
class ByteStream;
class FileStream;
class SpillFile;
class TextBlock;

enum class ReadStatus : std::uint8_t {
  ready,
  // A pipe has no more for now. Asking again waits for its writer.
  pending,
  ended,
};

// A sliding window over the content. Offsets count decoded bytes. Failures to read throw Error.
class Input {
 public:
  // "-" is standard input.
  Input(const std::string& path, const StopRequest& stop);
  // Stands for `whole` on another thread. It has only the bytes that show() gives it, and is then
  // like a pipe that stays silent.
  static Input stand_in_for(const Input& whole);
  void show(std::string_view bytes, std::uint64_t offset);

  Input(Input&&) noexcept;
  Input& operator=(Input&&) noexcept;
  ~Input();

  // This many bytes past the end of the window may be read, by vector loads, but mean nothing.
  static constexpr std::size_t padding = 64;

  // Compressed content is refused once it has grown past both of these.
  static constexpr std::uint64_t max_expansion = 500;
  static constexpr std::uint64_t always_unpacked = std::uint64_t{256} << 20;

  // What has been read and not yet consumed. fill() and read_more() invalidate the view.
  std::string_view window() const { return {begin_, static_cast<std::size_t>(end_ - begin_)}; }
  void consume(std::size_t count) { begin_ += count; }

  // Makes the window at least `size` long; false if the content ends first.
  bool fill(std::size_t size) { return window().size() >= size || fill_slowly(size); }
  // Makes the window longer by whatever one read gives; false at the end of the content.
  bool read_more();
  // The same, but it says `pending` once before each wait, so that the caller can first hand over
  // what it has.
  ReadStatus await_more();

  // Passes over `count` bytes, in the window or beyond; false if the content ends first.
  bool skip(std::uint64_t count);

  // Whether read_more() would have to wait for the writer of a pipe. A source hands over the rows
  // that it has before it waits.
  bool would_block() const;
  // Waits until it would not, or the time has passed, and says which.
  bool wait(std::chrono::nanoseconds limit) const;
  // Whether the content comes from a pipe or a terminal, and so may be slow to arrive.
  bool is_stream() const;

  // Nothing unless the content is a plain file's own bytes.
  std::optional<std::uint64_t> plain_size() const;

  // For reading ahead: rewind() comes back to where the window began at mark(), as often as need
  // be. A file is read again. What comes from a pipe is copied aside until unmark().
  void mark();
  void rewind();
  void unmark() { is_marked_ = false; }

  // Reads from anywhere, without moving the window; short at the end of the content. Compressed or
  // piped content is first copied to a temporary file, so call this before consuming anything.
  std::string read_at(std::uint64_t offset, std::size_t size);

  // From here on the window is filled from the queue, which gets its blocks from read_block(). Null
  // ends that, and with it all reading.
  void read_through(BlockQueue* queue);
  // Fills the block with what follows all that has been read. Waits only for its first byte, and
  // only if `may_wait`. False if it got none.
  bool read_block(TextBlock& block, bool may_wait);

  // Where the window begins.
  std::uint64_t offset() const { return end_offset_ - window().size(); }
  const std::string& name() const { return name_; }

  // A reader of text counts the lines that it has consumed.
  std::uint64_t lines() const { return lines_; }
  std::uint64_t count_lines(std::uint64_t more) { return lines_ += more; }
  // Whether the content ended because a stop was requested. A partial record is then no damage.
  bool was_stopped() const;
  // Why the content ended early, if compressed data was cut off or corrupt.
  const std::optional<std::string>& damage() const { return damage_; }

  // The most that one read adds to the window. Lower it where many inputs are open at once.
  void set_read_size(std::size_t size) { read_size_ = size; }

 private:
  Input(std::string name, const StopRequest* stop);
  bool fill_slowly(std::size_t size);
  void reserve(std::size_t room);
  bool take_block();
  std::size_t read_content(std::span<char> into);
  bool would_reading_block() const;
  void add_decoders();
  void spool();
  void restart(std::unique_ptr<FileStream> file);
  std::size_t read_stream(std::span<char> into);
  bool is_replaying() const;

  std::string name_;
  const StopRequest* stop_;
  std::unique_ptr<ByteStream> stream_;
  FileStream* file_ = nullptr;  // the far end of `stream_`
  bool is_seekable_ = false;
  std::size_t read_size_ = std::size_t{128} << 10;
  std::unique_ptr<char[]> buffer_;
  std::size_t capacity_ = 0;
  char* begin_ = nullptr;
  char* end_ = nullptr;
  std::uint64_t end_offset_ = 0;
  std::uint64_t lines_ = 0;
  bool has_said_pending_ = false;
  // Beyond `end_offset_` by what the queue holds.
  std::uint64_t read_offset_ = 0;
  BlockQueue* queue_ = nullptr;
  bool is_window_in_block_ = false;
  bool has_ended_ = false;  // `stream_` has
  bool is_marked_ = false;
  std::uint64_t mark_ = 0;
  // A pipe's content from the mark on.
  std::unique_ptr<SpillFile> copy_;
  std::optional<std::string> damage_;
};

}  // namespace dtq
