#pragma once

#include <cstddef>
#include <string_view>

namespace dtq {

// For Boost's tables. It is several times as fast as the standard library's, on names and on
// stacks.
struct TextHash {
  using is_avalanching = void;
  using is_transparent = void;

  std::size_t operator()(std::string_view text) const;
};

}  // namespace dtq
