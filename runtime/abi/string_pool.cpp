#include "runtime/abi/string_pool.h"

#include <algorithm>

namespace dtq {
namespace {

// The entry, its place in the map and the allocator's header.
constexpr std::size_t overhead_per_string = 64;
constexpr std::size_t most_known_bytes = std::size_t{16} << 20;

}  // namespace

StringPool::StringPool() {
  entries_.push_back({.text = std::make_unique<char[]>(1), .is_pinned = true});  // null_string
  pin("");
}

StringId StringPool::intern(std::string_view text) {
  if (text.ends_with('\n') && text.find('\n') + 1 < text.size()) [[unlikely]] {
    return intern_lines(text);
  }
  StringId& recent = recent_[text.size() % recent_.size()];
  if (recent == null_string || entries_[recent].view() != text) {
    const auto found = ids_[0].find(text);
    recent = found != ids_[0].end() ? found->second : add(text, false);
  }
  return recent;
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
  const auto found = ids_[1].find(bytes);
  return found != ids_[1].end() ? found->second : add(bytes, true);
}

std::span<const StringId> StringPool::frames(const StringId& stack) const {
  const Entry& entry = entries_[stack];
  if (!entry.is_list) {
    return {&stack, entry.size == 0 ? 0U : 1U};
  }
  return {reinterpret_cast<const StringId*>(entry.text.get()), entry.size / sizeof stack};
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

StringId StringPool::add(std::string_view text, bool is_list) {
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
  entry.is_list = is_list;
  ids_[is_list].emplace(entry.view(), id);
  memory_bytes_ += text.size() + overhead_per_string;
  return id;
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
  recent_.fill(null_string);
  known_lists_.clear();
  known_bytes_ = 0;
  std::erase_if(spellings_, [&](const auto& spelling) {
    const bool is_kept = entries_[spelling.first].is_pinned;
    memory_bytes_ -= is_kept ? 0 : spelling.second.size();
    return !is_kept;
  });
  for (const auto& [bytes, list] : ids_[1]) {
    if (entries_[list].is_pinned || entries_[list].is_marked) {
      std::ranges::for_each(frames(list), [&](StringId line) { mark(line); });
    }
  }
  for (StringId id = 0; id < entries_.size(); ++id) {
    Entry& entry = entries_[id];
    if (entry.text != nullptr && !entry.is_pinned && !entry.is_marked) {
      ids_[entry.is_list].erase(entry.view());
      memory_bytes_ -= entry.size + overhead_per_string;
      entry = {};
      free_ids_.push_back(id);
    }
    entry.is_marked = false;
  }
}

}  // namespace dtq
