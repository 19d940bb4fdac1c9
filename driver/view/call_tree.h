#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/output/json.h"

namespace dtq::view {

// The data of a flame graph, in bounded memory. When it has too many frames the narrowest are
// folded into their callers, which keep their width.
class CallTree {
 public:
  // `stack` is as in symbol.h, innermost frame first. Offsets within a function do not count.
  void add(std::string_view stack, std::uint64_t weight = 1);
  void prune(std::size_t most_frames);

  std::uint64_t total() const { return total_; }

  // {"folded":weight,"frames":[[caller,name,weight]...]}. A frame's weight includes its callees',
  // and it comes after its caller. The first frame is the root.
  void write_json(Json& json) const;

 private:
  struct Frame {
    std::uint32_t caller = 0;
    std::string name;
    // Without its callees'.
    std::uint64_t weight = 0;
  };

  std::uint32_t find_leaf(std::string_view stack);
  std::vector<std::uint64_t> widths() const;

  std::vector<Frame> frames_ = std::vector<Frame>(1);
  boost::unordered_flat_map<std::pair<std::uint32_t, std::string>, std::uint32_t> callees_;
  // By the hash of a whole stack, since most have been seen before.
  boost::unordered_flat_map<std::size_t, std::uint32_t> leaves_;
  std::uint64_t total_ = 0;
  // Of the stacks that lost frames. One that lost some twice counts twice.
  std::uint64_t folded_ = 0;
};

}  // namespace dtq::view
