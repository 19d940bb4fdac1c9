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
  // `stack` is as in symbol.h, innermost frame first. Offsets within a function do not count. Its
  // last `labels` lines are no functions, but such as the thread's name.
  void add(std::string_view stack, std::uint64_t weight = 1, std::size_t labels = 0);
  // As a profile names it in `args->unit`.
  void set_unit(std::string_view name);
  // The weight that stands for 1.
  void set_parts(double parts) { parts_ = parts; }
  void prune(std::size_t most_frames);

  std::uint64_t total() const { return total_; }

  // As `CallTree` in page/charts.d.ts.
  void write_json(Json& json) const;

 private:
  struct Frame {
    std::uint32_t caller = 0;
    std::string name;
    bool is_label = false;
    // Without its callees'.
    std::uint64_t weight = 0;
  };

  std::uint32_t find_leaf(std::string_view stack, std::size_t labels);
  std::vector<std::uint64_t> widths() const;

  std::vector<Frame> frames_ = std::vector<Frame>(1);
  boost::unordered_flat_map<std::pair<std::uint32_t, std::string>, std::uint32_t> callees_;
  // By the hash of a whole stack, since most have been seen before.
  boost::unordered_flat_map<std::size_t, std::uint32_t> leaves_;
  std::uint64_t total_ = 0;
  // Of the stacks that lost frames. One that lost some twice counts twice.
  std::uint64_t folded_ = 0;
  std::string_view unit_;
  double parts_ = 1;
};

}  // namespace dtq::view
