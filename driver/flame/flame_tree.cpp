// Among sorted paths, those that pass through one frame lie together. So a frame is a range of
// them, and only the frames that are kept are ever divided into their callees.
#include "driver/flame/flame_tree.h"

#include <algorithm>
#include <queue>
#include <span>
#include <utility>

namespace dtq::flame {
namespace {

// About a tenth of a pixel.
constexpr double least_width = 1e-4;

struct Sample {
  std::string_view path;
  Weights weights;
};

void add_samples(std::vector<Sample>& samples, const WeighedStacks& stacks, Amount Weights::* run) {
  for (const auto& [path, weight] : stacks.weights) {
    if (weight > 0) {
      samples.push_back({path, {}});
      samples.back().weights.*run = weight;
    }
  }
}

Weights total_of(std::span<const Sample> samples) {
  Weights total;
  for (const Sample& sample : samples) {
    total += sample.weights;
  }
  return total;
}

class Builder {
 public:
  Builder(std::span<const Sample> samples, const WeighedStacks& stacks)
      : stacks_(&stacks), whole_(total_of(samples)) {
    keep({.frame = {.name = "all", .width = 1, .total = whole_}, .samples = samples});
  }

  Tree build(std::size_t most_frames) {
    while (!waiting_.empty() && kept_.size() < most_frames &&
           waiting_.top().frame.width >= least_width) {
      const Node node = waiting_.top();
      waiting_.pop();
      callees_[node.caller].push_back(kept_.size());
      keep(node);
    }
    tree_.widest_left_out = waiting_.empty() ? 0 : waiting_.top().frame.width;
    place(0, 0);
    return std::move(tree_);
  }

 private:
  struct Node {
    Frame frame;
    std::span<const Sample> samples;
    // Where its callees' names begin in the paths.
    std::size_t offset = 0;
    std::size_t caller = 0;

    // Of those that are equally wide, the first in the paths' order is the greatest.
    bool operator<(const Node& other) const {
      return frame.width != other.frame.width ? frame.width < other.frame.width
                                              : samples.data() > other.samples.data();
    }
  };

  double width_of(const Weights& weights) const {
    const double runs = whole_.before > 0 && whole_.after > 0 ? 2 : 1;
    return (share(weights.before, whole_.before) + share(weights.after, whole_.after)) / runs;
  }

  // `rest` is one of the paths through a frame, from that frame on.
  bool is_function(std::size_t depth, std::string_view rest) const {
    return depth > stacks_->keys_before_stacks &&
           (stacks_->keys_after_stacks == 0 ||
            std::cmp_greater_equal(std::ranges::count(rest, frame_separator),
                                   stacks_->keys_after_stacks));
  }

  void keep(const Node& node) {
    const auto callee_of = [&](const Sample& sample) {
      const std::string_view rest = sample.path.substr(std::min(node.offset, sample.path.size()));
      return rest.substr(0, rest.find(frame_separator));
    };
    Frame frame = node.frame;
    for (std::span<const Sample> rest = node.samples; !rest.empty();) {
      const std::string_view name = callee_of(rest[0]);
      const auto end = std::ranges::partition_point(
          rest, [&](const Sample& sample) { return callee_of(sample) == name; });
      const std::span<const Sample> samples(rest.begin(), end);
      const Weights total = total_of(samples);
      if (name.empty()) {
        frame.self = total;
      } else if (frame.depth == greatest_depth) {
        tree_.is_too_deep = true;
      } else {
        const std::size_t depth = frame.depth + 1;
        const bool is_called = is_function(depth, samples[0].path.substr(node.offset));
        waiting_.push({{name, depth, 0, width_of(total), total, {}, is_called},
                       samples,
                       node.offset + name.size() + 1,
                       kept_.size()});
      }
      rest = rest.subspan(samples.size());
    }
    kept_.push_back(frame);
    callees_.emplace_back();
  }

  void place(std::size_t index, double left) {
    tree_.frames.emplace_back(kept_[index]).left = left;
    for (const std::size_t callee : callees_[index]) {
      place(callee, left);
      left += kept_[callee].width;
    }
  }

  const WeighedStacks* stacks_;
  Weights whole_;
  std::priority_queue<Node> waiting_;
  std::vector<Frame> kept_;
  // For each of those.
  std::vector<std::vector<std::size_t>> callees_;
  Tree tree_;
};

}  // namespace

Weights& Weights::operator+=(const Weights& other) {
  before = before + other.before;
  after = after + other.after;
  return *this;
}

double share(const Amount& part, const Amount& whole) {
  return whole == 0 || !whole.is_finite() ? 0 : part.real() / whole.real();
}

Tree lay_out(const WeighedStacks* before, const WeighedStacks& after, std::size_t most_frames) {
  std::vector<Sample> samples;
  add_samples(samples, after, &Weights::after);
  if (before != nullptr) {
    add_samples(samples, *before, &Weights::before);
    std::ranges::sort(samples, {}, &Sample::path);
  }
  return Builder(samples, after.weights.empty() && before != nullptr ? *before : after)
      .build(most_frames);
}

}  // namespace dtq::flame
