#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace dtq {

// An empty vector with room for that many. Each look-up in a large table goes to another page, and
// with small pages would miss the TLB too.
template <typename Item>
std::vector<Item> with_huge_pages(std::size_t count) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  std::vector<Item> items;
  items.reserve(count);
  void* start = items.data();
  std::size_t size = count * sizeof(Item);
  if (std::align(huge_page, huge_page, start, size) != nullptr) {
    madvise(start, size - (size % huge_page), MADV_HUGEPAGE);
  }
  return items;
}

}  // namespace dtq
