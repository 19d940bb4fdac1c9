#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/abi/text_store.h"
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

  // Says that these are about to be interned. In a large pool, waiting for memory is most of the
  // cost, and it then happens for all of them at once.
  void expect(std::span<const std::string_view> texts) const;
  bool is_large() const { return index_.size() >= std::size_t{1} << 17; }

  // An id that stands for whatever text was last lent to it, of which the pool has no copy. It may
  // be read, but not kept or compared.
  StringId add_loan();
  void lend(StringId loan, std::string_view text) {
    entries_[loan].text = text.data();
    entries_[loan].size = static_cast<std::uint32_t>(text.size());
  }

  // A NUL follows a text that is not lent. The view lasts until the next sweep, or for good if the
  // id is pinned.
  std::string_view operator[](StringId id) const {
    return entries_[id].is_list ? spell(id) : entries_[id].view();
  }

  // Of a stack, innermost first. Each ends in its newline. The result may point to `stack`.
  std::span<const StringId> frames(const StringId& stack) const;
  StringId intern_frames(std::span<const StringId> frames);
  bool contains(Word id) const {
    return static_cast<std::size_t>(id) < entries_.size() && entries_[id].is_interned;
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
    const char* text = "";
    std::uint32_t size = 0;
    std::uint32_t hash = 0;
    bool is_interned = false;
    bool is_pinned = false;
    bool is_marked = false;
    // The text is the bytes of its lines' ids.
    bool is_list = false;

    std::string_view view() const { return {text, size}; }
  };
  // With the hash here, a search seldom looks at another text than its own.
  struct Slot {
    std::uint32_t hash = 0;
    StringId id = null_string;
  };

  StringId find_or_add(std::string_view text, bool is_list);
  StringId add(std::string_view text, std::uint32_t hash, bool is_list);
  StringId new_id();
  void make_index(std::size_t size);
  void enter(Slot slot);
  StringId intern_lines(std::string_view text);
  std::string_view spell(StringId list) const;

  std::vector<Entry> entries_;
  std::vector<StringId> free_ids_;
  TextStore texts_;
  // Open addressing, at most half full. Boost's tables cannot be asked to fetch a slot early.
  std::vector<Slot> index_ = std::vector<Slot>(256);
  // The texts of lists that have been asked for, and some of those that have been interned. Both
  // last until the next sweep.
  mutable std::unordered_map<StringId, std::string> spellings_;
  boost::unordered_flat_map<std::string, StringId, TextHash, std::equal_to<>> known_lists_;
  std::size_t known_bytes_ = 0;
  mutable std::size_t memory_bytes_ = 0;
  std::uint32_t sweeps_ = 0;
};

}  // namespace dtq
