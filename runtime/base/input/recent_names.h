#pragma once

#include <array>
#include <cstddef>

#include "runtime/base/input/short_text.h"

namespace dtq {

// What the names that were last met stand for. It spares most of them a search of the whole table.
template <typename Meaning>
class RecentNames {
 public:
  // `find()` gives the meaning of a name that is not among them.
  template <typename Find>
  [[gnu::always_inline]] Meaning look_up(const ShortText& name, Find find) {
    Entry& entry = entries_[name.hash() >> (64 - bits)];
    if (entry.name != name) [[unlikely]] {
      entry = {name, find()};
    }
    return entry.meaning;
  }

 private:
  static constexpr int bits = 8;

  struct Entry {
    // At first, one that no name can be.
    ShortText name = {.size = ShortText::capacity + 1};
    Meaning meaning = {};
  };

  std::array<Entry, std::size_t{1} << bits> entries_;
};

}  // namespace dtq
