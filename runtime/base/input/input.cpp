#include "runtime/base/input/input.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/file_descriptor.h"
#include "runtime/base/input/byte_stream.h"
#include "runtime/base/input/spill_file.h"
#include "runtime/base/input/text_block.h"
#include "runtime/base/unicode.h"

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

Input::Input(const std::string& path, const StopRequest& stop)
    : name_(path == "-" ? "standard input" : path), stop_(&stop) {
  FileDescriptor fd(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!fd) {
    throw Error(fmt::format("cannot open {}: {}", name_, std::strerror(errno)));
  }
  restart(std::make_unique<FileStream>(std::move(fd), name_, stop));
  add_decoders();
}

Input::Input(std::string name, const StopRequest* stop) : name_(std::move(name)), stop_(stop) {}

Input Input::stand_in_for(const Input& whole) {
  Input input(whole.name_, whole.stop_);
  input.has_ended_ = true;
  return input;
}

void Input::show(std::string_view bytes, std::uint64_t offset) {
  begin_ = const_cast<char*>(bytes.data());
  end_ = begin_ + bytes.size();
  end_offset_ = offset + bytes.size();
  lines_ = 0;
}

Input::Input(Input&&) noexcept = default;
Input& Input::operator=(Input&&) noexcept = default;
Input::~Input() = default;

void Input::add_decoders() {
  // Enough for UTF-16 text that was compressed twice; a file that unpacks to itself must end.
  constexpr int max_layers = 3;
  const std::size_t usual_read_size = std::exchange(read_size_, 4096);
  fill(4);
  for (int layer = 0; layer < max_layers && !damage_ && add_decoder(stream_, window()); ++layer) {
    begin_ = end_;
    end_offset_ = read_offset_ = 0;
    is_seekable_ = false;
    has_ended_ = false;
    fill(4);
  }
  if (window().starts_with(utf8_byte_order_mark)) {
    consume(utf8_byte_order_mark.size());
  }
  read_size_ = usual_read_size;
}

void Input::reserve(std::size_t room) {
  const std::size_t kept = window().size();
  if (kept + room > capacity_) {
    capacity_ = (2 * kept) + room + (room / 8);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_ + padding);
    std::copy_n(begin_, kept, larger.get());
    buffer_ = std::move(larger);
  } else if (end_ + room > buffer_.get() + capacity_) {
    std::memmove(buffer_.get(), begin_, kept);
  } else {
    return;
  }
  begin_ = buffer_.get();
  end_ = begin_ + kept;
}

std::size_t Input::read_stream(std::span<char> into) {
  if (read_offset_ > always_unpacked && read_offset_ / max_expansion > file_->bytes_read()) {
    throw Error(fmt::format(
        "{} unpacks to over {} times its size; if it really is a trace, unpack it into a pipe: "
        "`zstd -dcf FILE | dtq -r -`",
        name_, max_expansion));
  }
  try {
    return stream_->read(into);
  } catch (const DamagedStream& failure) {
    if (!was_stopped()) {
      damage_ = failure.what();
    }
    return 0;
  }
}

bool Input::is_replaying() const {
  return copy_ && read_offset_ < mark_ + copy_->size();
}

std::size_t Input::read_content(std::span<char> into) {
  std::size_t count = 0;
  if (is_replaying()) {
    count = copy_->read(read_offset_ - mark_, into);
  } else if (!has_ended_) {
    count = read_stream(into);
    has_ended_ = count == 0;
    if (!is_marked_) {
      copy_.reset();
    } else if (copy_) {
      copy_->append({into.data(), count});
    }
  }
  read_offset_ += count;
  return count;
}

bool Input::read_more() {
  if (queue_ != nullptr) {
    return take_block();
  }
  if (has_ended_ && !is_replaying()) {
    return false;
  }
  reserve(read_size_);
  const std::size_t count = read_content({end_, read_size_});
  end_ += count;
  end_offset_ += count;
  return count > 0;
}

ReadStatus Input::await_more() {
  if (file_ == nullptr || (!std::exchange(has_said_pending_, false) && would_block())) {
    has_said_pending_ = true;
    return ReadStatus::pending;
  }
  return read_more() ? ReadStatus::ready : ReadStatus::ended;
}

void Input::read_through(BlockQueue* queue) {
  queue_ = queue;
  if (std::exchange(is_window_in_block_, false)) {
    begin_ = end_ = buffer_.get();
  }
}

bool Input::read_block(TextBlock& block, bool may_wait) {
  block.place_at(read_offset_);
  block.size_ = is_seekable_ && !has_ended_ ? file_->skip(TextBlock::capacity) : 0;
  block.file_ = block.size_ > 0 ? file_ : nullptr;
  read_offset_ += block.size_;
  while (block.file_ == nullptr && block.size_ < TextBlock::capacity &&
         ((may_wait && block.size_ == 0) || !would_reading_block())) {
    const std::size_t count =
        read_content({block.start_ + block.size_, TextBlock::capacity - block.size_});
    if (count == 0) {
      break;
    }
    block.size_ += count;
  }
  return block.size_ > 0;
}

// The window moves into the next block, and what is left of it goes before that block's text. Only
// a very long record makes it necessary to copy the block instead.
bool Input::take_block() {
  const auto append = [&](std::string_view text) {
    reserve(text.size());
    end_ = std::ranges::copy(text, end_).out;
  };
  if (std::exchange(is_window_in_block_, false)) {
    const std::string_view rest = window();
    begin_ = end_ = buffer_.get();
    append(rest);
  }
  const TextBlock* block = queue_->next_block();
  if (block == nullptr) {
    return false;
  }
  if (window().size() <= TextBlock::headroom) {
    begin_ = std::copy_backward(begin_, end_, block->start_);
    end_ = block->start_ + block->size_;
    is_window_in_block_ = true;
  } else {
    append(block->text());
  }
  end_offset_ += block->size_;
  return true;
}

bool Input::fill_slowly(std::size_t size) {
  while (window().size() < size) {
    if (!read_more()) {
      return false;
    }
  }
  return true;
}

bool Input::skip(std::uint64_t count) {
  while (count > window().size()) {
    count -= window().size();
    begin_ = end_;
    if (!read_more()) {
      return false;
    }
  }
  consume(count);
  return true;
}

bool Input::would_block() const {
  return (queue_ == nullptr || !queue_->has_block()) && would_reading_block();
}

bool Input::would_reading_block() const {
  return !has_ended_ && !is_replaying() && stream_->would_block();
}

bool Input::wait(std::chrono::nanoseconds limit) const {
  return !would_block() || file_->wait(limit);
}

bool Input::is_stream() const {
  return file_ == nullptr || !file_->is_regular();
}

std::optional<std::uint64_t> Input::plain_size() const {
  return is_seekable_ ? std::optional(file_->length()) : std::nullopt;
}

bool Input::was_stopped() const {
  return file_ != nullptr && file_->was_stopped();
}

void Input::restart(std::unique_ptr<FileStream> file) {
  file_ = file.get();
  is_seekable_ = file->is_regular();
  stream_ = std::move(file);
  begin_ = end_;
  end_offset_ = read_offset_ = 0;
  has_ended_ = false;
  copy_.reset();
}

void Input::mark() {
  if (is_stream()) {
    while (is_replaying()) {
      read_more();
    }
    copy_ = std::make_unique<SpillFile>("read ahead in " + name_);
    copy_->append(window());
  }
  mark_ = offset();
  is_marked_ = true;
}

void Input::rewind() {
  lines_ = 0;
  if (copy_) {
    begin_ = end_;
    end_offset_ = read_offset_ = mark_;
    return;
  }
  std::optional<std::string> known_damage = std::exchange(damage_, std::nullopt);
  restart(file_->reopen());
  add_decoders();
  skip(mark_ - std::min(mark_, offset()));
  if (known_damage) {
    damage_ = std::move(known_damage);
  }
}

void Input::spool() {
  SpillFile whole(fmt::format("unpack {}, whose format needs random access", name_), 0);
  while (fill(1)) {
    whole.append(window());
    consume(window().size());
  }
  restart(std::make_unique<FileStream>(std::move(whole).release(), name_, *stop_));
}

std::string Input::read_at(std::uint64_t offset, std::size_t size) {
  if (!is_seekable_) {
    spool();
  }
  return file_->read_at(offset, size);
}

}  // namespace dtq
