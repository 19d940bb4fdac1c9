// The `.d` files that are compiled into the program.
#pragma once

#include <span>
#include <string_view>

namespace dtq {

struct BundledFile {
  // Without its `.d`.
  std::string_view name;
  std::string_view text;
};

// From stdlib/.
std::span<const BundledFile> bundled_libraries();
// From scripts/.
std::span<const BundledFile> bundled_scripts();

}  // namespace dtq
