// Where the frames of a flame graph go.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "driver/formats/weighed_stacks.h"

namespace dtq::flame {

// In two runs. A graph of one run has nothing `before`.
struct Weights {
  Amount before;
  Amount after;

  Weights& operator+=(const Weights& other);
};

// 0 if the whole is.
double share(const Amount& part, const Amount& whole);

struct Frame {
  std::string_view name;
  std::size_t depth = 0;
  // As parts of the whole width, which stands for both runs equally.
  double left = 0;
  double width = 0;
  // With and without its callees. Both are exact, whichever of those are left out.
  Weights total = {};
  Weights self = {};
  // Otherwise it is the root, or a key beside the stacks.
  bool is_function = false;
};

struct Tree {
  // The first is the root, and each is followed by its callees, from the widest.
  std::vector<Frame> frames = {};
  // Of the frames that are left out for being narrow; 0 if none is.
  double widest_left_out = 0;
  bool is_too_deep = false;
};

inline constexpr std::size_t greatest_depth = 500;

// Keeps the widest frames, and passes over weights that are not positive. The names point into the
// stacks. `before` is null if there is only one run.
Tree lay_out(const WeighedStacks* before, const WeighedStacks& after, std::size_t most_frames);

}  // namespace dtq::flame
