#include "runtime/abi/string_pool.h"

#include <algorithm>

namespace dtq {
namespace {

// The entry, its place in the map and the allocator's header.
constexpr std::size_t overhead_per_string = 64;

}  // namespace

StringPool::StringPool() {
  entries_.push_back({.text = std::make_unique<char[]>(1), .is_pinned = true});  // null_string
  pin("");
}

StringId StringPool::intern(std::string_view text) {
  StringId& recent = recent_[text.size() % recent_.size()];
  if (recent == null_string || entries_[recent].view() != text) {
    const auto found = ids_.find(text);
    recent = found != ids_.end() ? found->second : add(text);
  }
  return recent;
}

StringId StringPool::add(std::string_view text) {
  if (free_ids_.empty()) {
    free_ids_.push_back(static_cast<StringId>(entries_.size()));
    entries_.emplace_back();
  }
  const StringId id = free_ids_.back();
  free_ids_.pop_back();

  Entry& entry = entries_[id];
  entry.text = std::make_unique<char[]>(text.size() + 1);
  entry.size = static_cast<std::uint32_t>(text.size());
  std::ranges::copy(text, entry.text.get());
  ids_.emplace(entry.view(), id);
  memory_bytes_ += text.size() + overhead_per_string;
  return id;
}

StringId StringPool::pin(std::string_view text) {
  const StringId id = intern(text);
  entries_[id].is_pinned = true;
  return id;
}

void StringPool::sweep() {
  recent_.fill(null_string);
  for (StringId id = 0; id < entries_.size(); ++id) {
    Entry& entry = entries_[id];
    if (entry.text != nullptr && !entry.is_pinned && !entry.is_marked) {
      ids_.erase(entry.view());
      memory_bytes_ -= entry.size + overhead_per_string;
      entry = {};
      free_ids_.push_back(id);
    }
    entry.is_marked = false;
  }
}

}  // namespace dtq
