#include "runtime/abi/string_pool.h"

#include <algorithm>

namespace dtq {
namespace {

// The entry, its slots in the index, and their room to grow.
constexpr std::size_t overhead_per_string = 64;
constexpr std::size_t most_known_bytes = std::size_t{16} << 20;

std::uint32_t hash_of(std::string_view text) {
  return static_cast<std::uint32_t>(TextHash()(text));
}

}  // namespace

StringPool::StringPool() {
  entries_.emplace_back();  // null_string
  pin("");
}

StringId StringPool::intern(std::string_view text) {
  if (text.ends_with('\n') && text.find('\n') + 1 < text.size()) [[unlikely]] {
    return intern_lines(text);
  }
  return find_or_add(text, false);
}

StringId StringPool::find_or_add(std::string_view text, bool is_list) {
  const std::uint32_t hash = hash_of(text);
  for (std::size_t place = hash;; ++place) {
    const Slot slot = index_[place & (index_.size() - 1)];
    if (slot.id == null_string) {
      return add(text, hash, is_list);
    }
    if (slot.hash == hash && entries_[slot.id].view() == text &&
        entries_[slot.id].is_list == is_list) {
      return slot.id;
    }
  }
}

// Each pass asks for what the next one reads.
void StringPool::expect(std::span<const std::string_view> texts) const {
  std::vector<std::uint32_t> leads(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    leads[i] = hash_of(texts[i]);
    __builtin_prefetch(&index_[leads[i] & (index_.size() - 1)]);
  }
  for (std::uint32_t& lead : leads) {
    const Slot first = index_[lead & (index_.size() - 1)];
    const Slot second = index_[(lead + 1) & (index_.size() - 1)];
    lead = (first.hash == lead ? first.id : 0) | (second.hash == lead ? second.id : 0);
    lead = lead < entries_.size() ? lead : null_string;
    __builtin_prefetch(&entries_[lead]);
  }
  for (const StringId id : leads) {
    __builtin_prefetch(entries_[id].text);
  }
}

StringId StringPool::intern_lines(std::string_view text) {
  if (const auto found = known_lists_.find(text); found != known_lists_.end()) {
    return found->second;
  }
  std::vector<StringId> lines;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n') + 1);
    lines.push_back(intern(line));
    rest.remove_prefix(line.size());
  }
  const StringId id = intern_frames(lines);
  if (known_bytes_ < most_known_bytes) {
    known_bytes_ += text.size() + overhead_per_string;
    known_lists_.emplace(text, id);
  }
  return id;
}

StringId StringPool::intern_frames(std::span<const StringId> frames) {
  if (frames.size() < 2) {
    return frames.empty() ? empty_string : frames[0];
  }
  const std::string_view bytes(reinterpret_cast<const char*>(frames.data()), frames.size_bytes());
  return find_or_add(bytes, true);
}

std::span<const StringId> StringPool::frames(const StringId& stack) const {
  const Entry& entry = entries_[stack];
  if (!entry.is_list) {
    return {&stack, entry.size == 0 ? 0U : 1U};
  }
  return {reinterpret_cast<const StringId*>(entry.text), entry.size / sizeof stack};
}

// A pinned list has been spelt already, so other threads may ask for that.
std::string_view StringPool::spell(StringId list) const {
  if (const auto found = spellings_.find(list); found != spellings_.end()) {
    return found->second;
  }
  std::string& text = spellings_[list];
  for (const StringId line : frames(list)) {
    text += entries_[line].view();
  }
  memory_bytes_ += text.size();
  return text;
}

StringId StringPool::new_id() {
  if (!free_ids_.empty()) {
    const StringId id = free_ids_.back();
    free_ids_.pop_back();
    return id;
  }
  if (entries_.size() == entries_.capacity()) {
    std::vector<Entry> larger = with_huge_pages<Entry>(4 * entries_.size());
    larger.assign(entries_.begin(), entries_.end());
    entries_ = std::move(larger);
  }
  entries_.emplace_back();
  if (2 * entries_.size() > index_.size()) {
    make_index(2 * index_.size());
  }
  return static_cast<StringId>(entries_.size() - 1);
}

StringId StringPool::add_loan() {
  return new_id();
}

StringId StringPool::add(std::string_view text, std::uint32_t hash, bool is_list) {
  const StringId id = new_id();
  entries_[id] = {.text = texts_.add(text),
                  .size = static_cast<std::uint32_t>(text.size()),
                  .hash = hash,
                  .is_interned = true,
                  .is_list = is_list};
  enter({hash, id});
  memory_bytes_ += text.size() + overhead_per_string;
  return id;
}

void StringPool::enter(Slot slot) {
  std::size_t place = slot.hash;
  while (index_[place & (index_.size() - 1)].id != null_string) {
    ++place;
  }
  index_[place & (index_.size() - 1)] = slot;
}

// In the order of the old index, the new one is written from end to end too.
void StringPool::make_index(std::size_t size) {
  const std::vector<Slot> old = std::exchange(index_, with_huge_pages<Slot>(size));
  index_.resize(size);
  for (const Slot slot : old) {
    if (slot.id != null_string) {
      enter(slot);
    }
  }
}

StringId StringPool::pin(std::string_view text) {
  const StringId id = intern(text);
  entries_[id].is_pinned = true;
  if (entries_[id].is_list) {
    spell(id);
  }
  return id;
}

void StringPool::sweep() {
  ++sweeps_;
  known_lists_.clear();
  known_bytes_ = 0;
  std::erase_if(spellings_, [&](const auto& spelling) {
    const bool is_kept = entries_[spelling.first].is_pinned;
    memory_bytes_ -= is_kept ? 0 : spelling.second.size();
    return !is_kept;
  });
  for (StringId id = 0; id < entries_.size(); ++id) {
    if (entries_[id].is_list && (entries_[id].is_pinned || entries_[id].is_marked)) {
      std::ranges::for_each(frames(id), [&](StringId line) { mark(line); });
    }
  }
  const std::size_t were_free = free_ids_.size();
  for (StringId id = 0; id < entries_.size(); ++id) {
    Entry& entry = entries_[id];
    if (entry.is_interned && !entry.is_pinned && !entry.is_marked) {
      memory_bytes_ -= entry.size + overhead_per_string;
      texts_.remove(entry.view());
      entry = {};
      free_ids_.push_back(id);
    }
    entry.is_marked = false;
  }
  if (free_ids_.size() == were_free) {
    return;
  }
  std::ranges::fill(index_, Slot());
  for (StringId id = 0; id < entries_.size(); ++id) {
    if (entries_[id].is_interned) {
      enter({entries_[id].hash, id});
    }
  }
}

}  // namespace dtq
