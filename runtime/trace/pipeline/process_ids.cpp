#include "runtime/trace/pipeline/process_ids.h"

#include <algorithm>
#include <limits>

namespace dtq {

std::int32_t ProcessIds::shown(std::size_t trace, std::int32_t id) {
  if (id <= 0) {
    return id;
  }
  const auto [entry, is_new] = shown_.try_emplace({trace, id}, id);
  if (!is_new) {
    return entry->second;
  }
  // The modulus is prime, so the search tries every id.
  constexpr std::uint64_t modulus = std::numeric_limits<std::int32_t>::max();
  const std::uint64_t step = 10'000'000 * std::max<std::uint64_t>(trace, 1);
  std::int32_t& candidate = entry->second;
  while (candidate == 0 || !originals_.try_emplace(candidate, id).second) {
    candidate = static_cast<std::int32_t>((static_cast<std::uint64_t>(candidate) + step) % modulus);
  }
  if (candidate != id && !first_change_) {
    first_change_ = {trace, id, candidate};
  }
  return candidate;
}

std::int32_t ProcessIds::original(std::int32_t shown) const {
  const auto found = originals_.find(shown);
  return found == originals_.end() ? shown : found->second;
}

}  // namespace dtq
