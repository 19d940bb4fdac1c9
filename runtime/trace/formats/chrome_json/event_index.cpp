#include "runtime/trace/formats/chrome_json/event_index.h"

#include <utility>

#include "runtime/base/input/cursor.h"

namespace dtq::chrome {
namespace {

constexpr std::size_t page_size = std::size_t{64} << 10;
constexpr std::uint64_t kinds = 4;

}  // namespace

void EventIndex::add(const Entry& entry) {
  using recording::put_number;
  put_number(page_, ((entry.type ? *entry.type + 1 : 0) * kinds) + static_cast<int>(entry.kind));
  put_number(page_, entry.offset - last_.offset - last_.length);
  put_number(page_, entry.length);
  last_.offset = entry.offset;
  last_.length = entry.length;
  if (entry.kind == Entry::Kind::plain_slice) {
    put_number(page_, entry.track);
    put_number(page_, recording::zigzag(entry.time - std::exchange(last_.time, entry.time)));
    put_number(page_, entry.duration);
  }
  if (page_.size() >= page_size) {
    end_page();
  }
}

void EventIndex::end_page() {
  pages_.append(bytes_of(page_.size()));
  pages_.append(page_);
  page_.clear();
}

void EventIndex::rewind() {
  if (!std::exchange(is_complete_, true) && !page_.empty()) {
    end_page();
  }
  next_page_ = 0;
  rest_ = {};
  last_ = {};
}

const EventIndex::Entry* EventIndex::next() {
  const auto read = [&](std::size_t size) {
    page_.resize(size);
    next_page_ += pages_.read(next_page_, page_);
    return std::string_view(page_);
  };
  if (rest_.empty()) {
    if (next_page_ == pages_.size()) {
      return nullptr;
    }
    rest_ = recording::ByteReader(read(load<std::size_t>(read(sizeof(std::size_t)))));
  }
  const std::uint64_t code = rest_.number();
  last_.kind = static_cast<Entry::Kind>(code % kinds);
  last_.type = code < kinds ? std::nullopt : std::optional<std::uint32_t>((code / kinds) - 1);
  last_.offset += last_.length + rest_.number();
  last_.length = static_cast<std::uint32_t>(rest_.number());
  if (last_.kind == Entry::Kind::plain_slice) {
    last_.track = static_cast<std::uint32_t>(rest_.number());
    last_.time += rest_.signed_number();
    last_.duration = rest_.number();
  }
  return &last_;
}

}  // namespace dtq::chrome
