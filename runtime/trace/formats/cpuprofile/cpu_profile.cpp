#include "runtime/trace/formats/cpuprofile/cpu_profile.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/base/output/visible_text.h"
#include "runtime/trace/formats/documents/damage.h"

namespace dtq::profiles {
namespace {

using documents::JsonCursor;

constexpr int from_microseconds = 3;
// V8 keeps 255 frames of a stack.
constexpr int max_depth = 1024;

}  // namespace

// The root is no function. The line tells a file's anonymous functions apart.
std::string CpuProfile::CallFrame::text() const {
  if (function == "(root)" && url.empty()) {
    return "";
  }
  if (!function.empty()) {
    return module_prefix(url) + visible(function);
  }
  return url.empty() ? "(anonymous)" : fmt::format("{}(anonymous:{})", module_prefix(url), line);
}

std::uint32_t CpuProfile::node_with(std::int64_t id) {
  const auto [entry, is_new] = nodes_.try_emplace(id, tree_.nodes.size());
  if (is_new) {
    tree_.nodes.emplace_back();
  }
  return entry->second;
}

// Lines count from 0 in a `callFrame`, and from 1 in the old nodes that have none.
std::uint32_t CpuProfile::read_node(JsonCursor& json, int depth) {
  if (depth > max_depth) {
    throw documents::Damage("nodes that are nested too deep");
  }
  CallFrame frame;
  const auto read_frame = [&](std::string_view key, std::int64_t first_line) {
    if (key == "functionName") {
      frame.function = json.text();
    } else if (key == "url") {
      frame.url = json.text();
    } else if (key == "lineNumber") {
      frame.line = static_cast<std::int64_t>(Wide{json.integer()} + 1 - first_line);
    }
  };
  std::optional<std::int64_t> id;
  std::optional<std::int64_t> parent;
  std::int64_t hits = 0;
  std::vector<std::uint32_t> children;
  json.members([&](std::string_view key) {
    if (key == "id") {
      id = json.integer();
    } else if (key == "parent" && json.peek() != 'n') {
      parent = json.integer();
    } else if (key == "hitCount" && json.peek() != 'n') {
      hits = json.integer();
    } else if (key == "callFrame") {
      json.members([&](std::string_view inner) { read_frame(inner, 0); });
    } else if (key == "children") {
      json.elements([&] {
        children.push_back(json.peek() == '{' ? read_node(json, depth + 1)
                                              : node_with(json.integer()));
      });
    } else {
      read_frame(key, 1);
    }
  });
  if (!id || hits < 0 || hits > std::numeric_limits<std::uint32_t>::max()) {
    throw documents::Damage("a node without an id, or with an impossible hitCount");
  }
  const std::uint32_t node = node_with(*id);
  tree_.nodes[node].frame = static_cast<std::uint32_t>(tree_.frames.size());
  tree_.frames.push_back(frame.text());
  if (parent) {
    const std::uint32_t caller = node_with(*parent);
    tree_.nodes[node].caller = caller;
  }
  for (const std::uint32_t child : children) {
    tree_.nodes[child].caller = node;
  }
  if (hits > 0) {
    hits_.push_back({0, hits, node, static_cast<std::uint32_t>(hits)});
  }
  return node;
}

void CpuProfile::read_members(JsonCursor& json, bool is_outermost) {
  json.members([&](std::string_view key) {
    if (is_outermost && (key == "profile" || key == "cpuProfile")) {
      read_members(json, false);
    } else if (key == "nodes" || key == "head") {
      json.one_or_more([&] { read_node(json, 0); });
    } else if (key == "samples") {
      json.elements([&] { samples_.push_back(node_with(json.integer())); });
    } else if (key == "startTime") {
      start_time_ = json.integer(from_microseconds);
    } else if (key == "timeDeltas" || key == "timestamps") {
      has_timestamps_ = key == "timestamps";
      json.elements([&] { times_.push_back(json.integer(from_microseconds)); });
    }
  });
}

void CpuProfile::drop_untimed_samples(std::string_view input, TraceReport& report) {
  if (times_.size() < samples_.size()) {
    report.add_loss(Loss::records_damaged, input, "", "a sample without a time",
                    samples_.size() - times_.size());
    samples_.resize(times_.size());
  }
}

void CpuProfile::end_piece(std::string_view input, TraceReport& report) {
  drop_untimed_samples(input, report);
  times_.resize(samples_.size());
}

// As in DevTools, a sample lasts until the next, and the last as long as they do on average. A
// delta is negative where two threads have added samples.
void CpuProfile::weigh_by_time(CallTree::Thread& thread) {
  std::vector<CallTree::Sample>& samples = thread.samples;
  samples.reserve(samples_.size());
  Wide time = start_time_;
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    time = has_timestamps_ ? times_[i] : time + times_[i];
    const Time start = std::clamp<Wide>(time + shift_, 0, std::numeric_limits<Word>::max());
    // For now, its weight is its place in the file.
    samples.push_back({start, static_cast<Word>(i), samples_[i]});
  }
  const auto order = [](const auto& sample) { return std::pair(sample.time, sample.weight); };
  if (!std::ranges::is_sorted(samples, {}, order)) {
    std::ranges::sort(samples, {}, order);
  }
  const Time length = samples.back().time - samples.front().time;
  thread.unit = length > 0 ? "nanoseconds" : thread.unit;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Time weight = i + 1 < samples.size() ? samples[i + 1].time - samples[i].time
                                               : length / std::max<std::size_t>(i, 1);
    samples[i].weight = length > 0 ? static_cast<Word>(weight) : 1;
  }
}

// A node's hitCount leaves out some kinds of sample, so it counts only where there is no list.
CallTree CpuProfile::finish(std::string_view input, TraceReport& report) && {
  if (tree_.frames.size() < tree_.nodes.size()) {
    report.add_notice(
        Notice::gap("frames-missing",
                    "{}: it refers to nodes that it lacks; their frames are [unknown]", input));
  }
  CallTree::Thread& thread = tree_.threads.emplace_back();
  tree_.is_timed = !times_.empty() && !samples_.empty();
  if (tree_.is_timed) {
    drop_untimed_samples(input, report);
    weigh_by_time(thread);
  } else if (samples_.empty()) {
    thread.samples = std::move(hits_);
  } else {
    for (const std::uint32_t node : samples_) {
      thread.samples.push_back({0, 1, node});
    }
  }
  return std::move(tree_);
}

}  // namespace dtq::profiles
