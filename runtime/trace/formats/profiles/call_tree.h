// A profile that is held whole, as a tree of calls and lists of samples that point into it.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/profiles/frames.h"
#include "runtime/trace/formats/profiles/sample_writer.h"

namespace dtq::profiles {

struct CallTree {
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  struct Node {
    std::uint32_t caller = none;
    // One that is not in `frames` is unknown.
    std::uint32_t frame = none;
  };
  struct Sample {
    Time time;
    Word weight;
    // `none` for an empty stack.
    std::uint32_t node;
    std::uint32_t count = 1;
  };
  struct Thread {
    TaskId task = {};
    std::string name = {};
    std::string_view unit = unit_of_counts;
    std::vector<Sample> samples = {};
  };

  // Each is visible(), and has its module. An empty one is left out of stacks.
  std::vector<std::string> frames = {};
  std::vector<Node> nodes = {};
  std::vector<Thread> threads = {};
  // If so, it has one thread, whose samples are in order of time.
  bool is_timed = false;

  // Adds the frames from a node outwards.
  void spell(std::uint32_t node, StackText& stack) const;
};

// Throws Error if the input has nothing to give.
using ReadTree = CallTree (*)(Input& input, TraceReport& report);

std::unique_ptr<Reader> open_tree(Input input, const SourceContext& context, std::string format,
                                  ReadTree read);

}  // namespace dtq::profiles
