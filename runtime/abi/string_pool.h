#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "runtime/base/text_hash.h"
#include "runtime/base/word.h"

namespace dtq {

// Interns strings, so that handlers compare, store and hash them as integers. Strings that nothing
// holds any more are reclaimed by mark and sweep, between batches.
class StringPool {
 public:
  StringPool();

  // The id lasts until a sweep finds it unmarked.
  StringId intern(std::string_view text);
  // The id lasts for good. For literals and for the names of probes and threads.
  StringId pin(std::string_view text);

  // A NUL follows the text. The view lasts as long as the id.
  std::string_view operator[](StringId id) const { return entries_[id].view(); }
  bool contains(Word id) const {
    return id > 0 && static_cast<std::size_t>(id) < entries_.size() && entries_[id].text != nullptr;
  }

  // Marking is conservative: any word that could be an id keeps that string.
  void mark(Word word) {
    if (contains(word)) {
      entries_[word].is_marked = true;
    }
  }
  void sweep();

  std::size_t memory_bytes() const { return memory_bytes_; }

 private:
  struct Entry {
    std::unique_ptr<char[]> text;
    std::uint32_t size = 0;
    bool is_pinned = false;
    bool is_marked = false;

    std::string_view view() const { return {text.get(), size}; }
  };

  StringId add(std::string_view text);

  std::vector<Entry> entries_;
  std::vector<StringId> free_ids_;
  boost::unordered_flat_map<std::string_view, StringId, TextHash> ids_;
  // The last that was interned of each length. A trace repeats itself, and this saves the hashing.
  std::array<StringId, 256> recent_ = {};
  std::size_t memory_bytes_ = 0;
};

}  // namespace dtq
