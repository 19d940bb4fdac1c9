#include "driver/view/call_tree.h"

#include <algorithm>

#include "driver/formats/weighed_stacks.h"
#include "driver/view/shown_text.h"
#include "runtime/abi/stack_text.h"

namespace dtq::view {
namespace {

constexpr std::size_t most_frames_held = 60'000;
constexpr std::size_t most_leaves_held = 250'000;

// A long name is cut short without losing its line.
std::string shown_frame(std::string_view frame) {
  const FrameParts parts = FrameParts::of(frame);
  const std::string name = shown_name(parts.name);
  const std::string location = shown_name(parts.location);
  return FrameParts{name, location, parts.is_inlined}.text();
}

}  // namespace

void CallTree::add(std::string_view stack, std::uint64_t weight, std::size_t labels) {
  if (frames_.size() >= most_frames_held) {
    prune(most_frames_held / 2);
  }
  if (leaves_.size() >= most_leaves_held) {
    leaves_.clear();
  }
  const auto [leaf, is_new] = leaves_.try_emplace(std::hash<std::string_view>()(stack));
  if (is_new) {
    leaf->second = find_leaf(stack, labels);
  }
  frames_[leaf->second].weight += weight;
  total_ += weight;
}

void CallTree::set_unit(std::string_view name) {
  if (name == "nanoseconds") {
    unit_ = "ns";
  } else if (name == "bytes") {
    unit_ = "bytes";
  } else if (name == "millionths") {
    parts_ = 1e6;
  }
}

std::uint32_t CallTree::find_leaf(std::string_view stack, std::size_t labels) {
  std::vector<std::string_view> names;
  while (!stack.empty()) {
    names.push_back(without_offset(take_frame(stack)));
  }
  std::ranges::reverse(names);
  std::uint32_t frame = 0;
  for (std::size_t depth = 0; depth < names.size(); ++depth) {
    const auto [callee, is_new] =
        callees_.try_emplace({frame, shown_frame(names[depth])}, frames_.size());
    if (is_new) {
      frames_.push_back({frame, callee->first.second, depth < labels});
    }
    frame = callee->second;
  }
  return frame;
}

std::vector<std::uint64_t> CallTree::widths() const {
  std::vector<std::uint64_t> widths(frames_.size());
  for (std::size_t i = frames_.size() - 1; i > 0; --i) {
    widths[i] += frames_[i].weight;
    widths[frames_[i].caller] += widths[i];
  }
  widths[0] = total_;
  return widths;
}

// No frame is wider or earlier than its caller, so the widest frames form a tree.
void CallTree::prune(std::size_t most_frames) {
  if (frames_.size() <= most_frames) {
    return;
  }
  const std::vector<std::uint64_t> width = widths();
  std::vector<std::pair<std::uint64_t, std::size_t>> order;
  order.reserve(frames_.size());
  for (std::size_t i = 0; i < frames_.size(); ++i) {
    order.emplace_back(total_ - width[i], i);
  }
  const auto last_kept =
      order.begin() + std::max<std::ptrdiff_t>(std::ptrdiff_t(most_frames), 1) - 1;
  std::ranges::nth_element(order, last_kept);

  std::vector<Frame> old = std::exchange(frames_, {});
  std::vector<std::uint32_t> heirs(old.size());
  callees_.clear();
  leaves_.clear();
  frames_.push_back(std::move(old[0]));
  for (std::size_t i = 1; i < old.size(); ++i) {
    const std::uint32_t caller = heirs[old[i].caller];
    if (std::pair(total_ - width[i], i) <= *last_kept) {
      heirs[i] = static_cast<std::uint32_t>(frames_.size());
      callees_.try_emplace({caller, old[i].name}, heirs[i]);
      frames_.push_back({caller, std::move(old[i].name), old[i].is_label, old[i].weight});
    } else {
      heirs[i] = caller;
      frames_[caller].weight += old[i].weight;
      folded_ += old[i].weight;
    }
  }
}

void CallTree::write_json(Json& json) const {
  const std::vector<std::uint64_t> width = widths();
  const auto frames = json.each(frames_, [&](const Frame& frame) {
    const std::uint64_t weight = width[&frame - frames_.data()];
    frame.is_label ? json.tuple({frame.caller, frame.name, weight, 1})
                   : json.tuple({frame.caller, frame.name, weight});
  });
  json.object({{"folded", std::min(folded_, total_)},
               {"frames", frames},
               {"unit", unit_, !unit_.empty()},
               {"parts", parts_, parts_ != 1}});
}

}  // namespace dtq::view
