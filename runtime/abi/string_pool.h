#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/base/text_hash.h"
#include "runtime/base/word.h"

namespace dtq {

// Interns strings, so that handlers compare, store and hash them as integers. Strings that nothing
// holds any more are reclaimed by mark and sweep, between batches.
//
// A stack is a text of one line for each frame. A profile has very many stacks and few frames, so a
// text of several whole lines is kept as the list of those lines' ids.
class StringPool {
 public:
  StringPool();

  // The id lasts until a sweep finds it unmarked.
  StringId intern(std::string_view text);
  // The id lasts for good. For literals and for the names of probes and threads.
  StringId pin(std::string_view text);

  // A NUL follows the text. The view lasts until the next sweep, or for good if the id is pinned.
  std::string_view operator[](StringId id) const {
    return entries_[id].is_list ? spell(id) : entries_[id].view();
  }

  // Of a stack, innermost first. Each ends in its newline. The result may point to `stack`.
  std::span<const StringId> frames(const StringId& stack) const;
  StringId intern_frames(std::span<const StringId> frames);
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
  // When this changes, an id that nothing has marked may have come to mean another string.
  std::uint32_t sweeps() const { return sweeps_; }

  std::size_t memory_bytes() const { return memory_bytes_; }

 private:
  struct Entry {
    std::unique_ptr<char[]> text;
    std::uint32_t size = 0;
    bool is_pinned = false;
    bool is_marked = false;
    // The text is the bytes of its lines' ids.
    bool is_list = false;

    std::string_view view() const { return {text.get(), size}; }
  };

  StringId add(std::string_view text, bool is_list);
  StringId intern_lines(std::string_view text);
  std::string_view spell(StringId list) const;

  std::vector<Entry> entries_;
  std::vector<StringId> free_ids_;
  // Of texts, and of lists.
  std::array<boost::unordered_flat_map<std::string_view, StringId, TextHash>, 2> ids_;
  // The texts of lists that have been asked for, and some of those that have been interned. Both
  // last until the next sweep.
  mutable std::unordered_map<StringId, std::string> spellings_;
  boost::unordered_flat_map<std::string, StringId, TextHash, std::equal_to<>> known_lists_;
  std::size_t known_bytes_ = 0;
  // The last that was interned of each length. A trace repeats itself, and this saves the hashing.
  std::array<StringId, 256> recent_ = {};
  mutable std::size_t memory_bytes_ = 0;
  std::uint32_t sweeps_ = 0;
};

}  // namespace dtq
