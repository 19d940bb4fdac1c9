#include "runtime/base/ordering/spilling_sorter.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace dtq {
namespace {

using Event = SpillingSorter::Event;

constexpr std::size_t write_size = std::size_t{512} << 10;
// A small trace needs no disk.
constexpr std::size_t first_write_size = std::size_t{4} << 20;

struct [[gnu::packed]] Header {
  Time time;
  std::uint64_t rank;
  std::uint32_t size;
};

// What is sorted in place of an event. Its offset keeps the sort stable.
struct Entry {
  SortKey key;
  std::size_t offset;

  auto operator<=>(const Entry&) const = default;
};

Header header_at(const char* bytes) {
  Header header;
  std::memcpy(&header, bytes, sizeof header);
  return header;
}

Event event_at(const char* bytes) {
  const Header header = header_at(bytes);
  return {{header.time, header.rank}, {bytes + sizeof header, header.size}};
}

std::size_t stride_of(const Event& event) {
  return sizeof(Header) + event.bytes.size();
}

}  // namespace

// Reads one sorted stretch of the file.
class SpillingSorter::Run {
 public:
  Run(const SpillFile& file, std::uint64_t begin, std::uint64_t end, std::size_t read_size)
      : file_(&file), next_(begin), end_(end), read_size_(read_size) {}

  Event event() const { return event_at(buffer_.data() + current_); }

  // False at the end of the run.
  bool advance() {
    if (used_ == buffer_.size() && next_ == end_) {
      return false;
    }
    fill(sizeof(Header));
    fill(sizeof(Header) + header_at(buffer_.data() + used_).size);
    current_ = used_;
    used_ += stride_of(event());
    return true;
  }

  // Of two runs, the one that ends first in the file holds the events that were added first.
  static bool follows(const std::unique_ptr<Run>& a, const std::unique_ptr<Run>& b) {
    return std::pair(a->event().key, a->end_) > std::pair(b->event().key, b->end_);
  }

 private:
  void fill(std::size_t size) {
    while (buffer_.size() - used_ < size) [[unlikely]] {
      buffer_.erase(0, std::exchange(used_, 0));
      const std::size_t kept = buffer_.size();
      buffer_.resize(kept + std::min<std::uint64_t>(std::max(read_size_, size), end_ - next_));
      const std::size_t count = file_->read(next_, std::span(buffer_).subspan(kept));
      buffer_.resize(kept + count);
      next_ += count;
    }
  }

  const SpillFile* file_;
  std::uint64_t next_;
  std::uint64_t end_;
  std::size_t read_size_;
  std::string buffer_;
  std::size_t used_ = 0;
  std::size_t current_ = 0;
};

SpillingSorter::SpillingSorter(std::size_t memory_limit) : memory_limit_(memory_limit) {}

SpillingSorter::~SpillingSorter() = default;

bool SpillingSorter::add(SortKey key, std::string_view bytes) {
  if (key < last_taken_) [[unlikely]] {
    add(last_taken_, bytes);
    return false;
  }
  // Sorting takes a second copy of the events, and an entry for each.
  const bool is_full = (2 * held_.size()) + (held_count_ * sizeof(Entry)) > memory_limit_;
  // While all is one run, nothing is gained by holding more than the processor's cache does.
  const bool is_worth_writing = is_held_sorted_ && run_starts_.size() <= 1 &&
                                held_.size() > (has_ever_spilled_ ? write_size : first_write_size);
  if (is_full || is_worth_writing) [[unlikely]] {
    spill();
  }
  is_held_sorted_ &= held_count_ == 0 || key >= last_added_;
  last_added_ = key;
  held_.append_plain(Header{key.time, key.rank, static_cast<std::uint32_t>(bytes.size())});
  held_.append(bytes);
  ++held_count_;
  return true;
}

void SpillingSorter::sort_held() {
  if (std::exchange(is_held_sorted_, true)) {
    return;
  }
  std::vector<Entry> entries;
  entries.reserve(held_count_);
  for (std::size_t offset = 0; offset < held_.size();) {
    const Event event = event_at(held_.bytes().data() + offset);
    entries.push_back({event.key, offset});
    offset += stride_of(event);
  }
  std::ranges::sort(entries);
  ByteBuffer sorted;
  sorted.reserve(held_.size());
  for (const Entry& entry : entries) {
    const char* start = held_.bytes().data() + entry.offset;
    sorted.append({start, stride_of(event_at(start))});
  }
  held_ = std::move(sorted);
  last_added_ = entries.back().key;
}

void SpillingSorter::spill() {
  sort_held();
  finish_writing();
  if (!file_) {
    file_.emplace("put events in order", 0);
  }
  if (run_starts_.empty() || event_at(held_.bytes().data()).key < last_spilled_) {
    run_starts_.push_back(spilled_size_);
  }
  spilled_size_ += held_.size();
  // A run as large as memory allows leaves no room for the next beside it.
  if (writes_in_background_ && held_.size() <= 2 * write_size) {
    std::swap(held_, written_);
    writing_ = std::async([this] { file_->append(written_.bytes()); });
  } else {
    file_->append(held_.bytes());
  }
  last_spilled_ = last_added_;
  held_.clear();
  held_count_ = 0;
  // Later writes need a fraction of the first one's room.
  if (!std::exchange(has_ever_spilled_, true)) {
    held_ = {};
  }
}

void SpillingSorter::finish_writing() {
  if (writing_.valid()) {
    writing_.get();
  }
}

void SpillingSorter::begin_merge() {
  spill();
  finish_writing();
  held_ = {};
  const std::size_t read_size =
      std::clamp<std::size_t>(memory_limit_ / run_starts_.size(), 1 << 10, 128 << 10);
  run_starts_.push_back(spilled_size_);
  for (std::size_t i = 0; i + 1 < run_starts_.size(); ++i) {
    runs_.push_back(std::make_unique<Run>(*file_, run_starts_[i], run_starts_[i + 1], read_size));
    runs_.back()->advance();
  }
  std::ranges::make_heap(runs_, Run::follows);
}

// These two move on to the next event, and give false if there is none.
inline bool SpillingSorter::advance_held() {
  if (std::exchange(is_taking_, true)) {
    held_position_ += stride_of(event_at(held_.bytes().data() + held_position_));
  } else {
    sort_held();
  }
  return held_position_ < held_.size();
}

inline bool SpillingSorter::advance_merged() {
  if (!std::exchange(is_taking_, true)) {
    begin_merge();
    return true;
  }
  if (runs_.size() == 1 && runs_.front()->advance()) {
    return true;
  }
  std::ranges::pop_heap(runs_, Run::follows);
  if (runs_.back()->advance()) {
    std::ranges::push_heap(runs_, Run::follows);
  } else {
    runs_.pop_back();
  }
  return !runs_.empty();
}

std::optional<Event> SpillingSorter::take() {
  if (!(file_ ? advance_merged() : advance_held())) {
    clear();
    return std::nullopt;
  }
  const Event event =
      file_ ? runs_.front()->event() : event_at(held_.bytes().data() + held_position_);
  last_taken_ = event.key;
  return event;
}

void SpillingSorter::clear() {
  is_taking_ = false;
  held_.clear();
  held_count_ = 0;
  held_position_ = 0;
  spilled_size_ = 0;
  run_starts_.clear();
  file_.reset();
}

}  // namespace dtq
