#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/base/huge_pages.h"

namespace dtq {

// Room for many short texts, which never move. With a million keys, malloc() and free() took a
// fifth of a run.
class TextStore {
 public:
  // The copy has a NUL after it.
  const char* add(std::string_view text) {
    char* const room = take_room(text.size());
    room[text.copy(room, text.size())] = '\0';
    return room;
  }

  void remove(std::string_view copy) {
    if (units_for(copy.size()) >= free_.size()) {
      long_texts_.erase(copy.data());
      return;
    }
    char*& first = free_[units_for(copy.size())];
    char* const room = const_cast<char*>(copy.data());
    std::memcpy(room, static_cast<void*>(&first), sizeof(void*));
    first = room;
  }

 private:
  static constexpr std::size_t unit = 8;
  static constexpr std::size_t units_for(std::size_t size) { return (size / unit) + 1; }

  char* take_room(std::size_t size) {
    const std::size_t units = units_for(size);
    if (units >= free_.size()) {
      auto room = std::make_unique_for_overwrite<char[]>(size + 1);
      return long_texts_.emplace(room.get(), std::move(room)).first->second.get();
    }
    if (char* const room = free_[units]) {
      std::memcpy(static_cast<void*>(&free_[units]), room, sizeof(void*));
      return room;
    }
    if (units * unit > left_) {
      left_ = std::size_t{16} << 10 << std::min<std::size_t>(chunks_.size(), 9);
      next_ = chunks_.emplace_back(with_huge_pages<char>(left_)).data();
    }
    left_ -= units * unit;
    return std::exchange(next_, next_ + (units * unit));
  }

  // Only their capacity is used.
  std::vector<std::vector<char>> chunks_;
  char* next_ = nullptr;
  std::size_t left_ = 0;
  // By their size in units. Each room that is free begins with the address of the next.
  std::array<char*, 64> free_ = {};
  std::unordered_map<const char*, std::unique_ptr<char[]>> long_texts_;
};

}  // namespace dtq
