// speedscope's own format: `shared.frames`, and `profiles` that refer to those by their places. A
// sampled profile has `samples`, each with its outermost frame first, and their `weights`. An
// evented one has `events`, which open and close frames. The members may come in any order.
#include "runtime/trace/formats/speedscope/speedscope_format.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/base/input/scanning.h"
#include "runtime/base/look_up.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/trace/formats/documents/damage.h"
#include "runtime/trace/formats/documents/json_cursor.h"
#include "runtime/trace/formats/profiles/call_tree.h"

namespace dtq {
namespace {

using documents::Damage;
using profiles::CallTree;

constexpr auto time_units = std::to_array<std::pair<std::string_view, double>>(
    {{"nanoseconds", 1}, {"microseconds", 1e3}, {"milliseconds", 1e6}, {"seconds", 1e9}});

struct Profile {
  std::string name = {};
  std::string unit = {};
  // For each sample.
  std::vector<std::uint32_t> nodes = {};
  std::vector<double> weights = {};
  // For events: the innermost open frame, and since when it has been that.
  std::uint32_t open = CallTree::none;
  double since = 0;
  std::optional<double> end = {};

  // The time until then counts as one sample, unless no frame is open.
  void pass_time(double until) {
    if (open != CallTree::none && until > since) {
      nodes.push_back(open);
      weights.push_back(until - since);
    }
    since = until;
  }

  bool is_without_unit() const { return unit != "bytes" && !look_up(time_units, unit); }
  bool has_bare_fractions() const {
    return is_without_unit() &&
           std::ranges::any_of(weights, [](double weight) { return weight != std::floor(weight); });
  }
};

class Document {
 public:
  Document(Input& input, TraceReport& report) : input_(&input), report_(&report), json_(input) {}

  CallTree read() && {
    try {
      read_members();
      if (!has_list_) {
        throw Damage("an object without `profiles`");
      }
    } catch (const Damage& damage) {
      if (tree_.frames.empty() || profiles_.empty()) {
        documents::refuse(damage, *input_, json_.offset(),
                          "its frames and a whole profile do not come before that");
      }
      documents::report_damage(damage, *input_, json_.offset(), *report_);
    }
    const bool has_fractions = std::ranges::any_of(profiles_, &Profile::has_bare_fractions);
    for (Profile& profile : profiles_) {
      add_thread(std::move(profile), has_fractions);
    }
    explain();
    return std::move(tree_);
  }

 private:
  void read_members() {
    json_.members([&](std::string_view key) {
      if (key == "profiles") {
        has_list_ = true;
        json_.elements([&] { read_profile(); });
      } else if (key == "shared") {
        json_.members([&](std::string_view inner) {
          if (inner == "frames") {
            json_.elements([&] { read_frame(); });
          }
        });
      }
    });
    if (!json_.is_at_end()) {
      throw Damage("more follows the profiles");
    }
  }

  void read_frame() {
    std::string prefix;
    std::string name;
    json_.members([&](std::string_view key) {
      if (key == "name") {
        name = visible(json_.text());
      } else if (key == "file") {
        prefix = profiles::module_prefix(json_.text());
      }
    });
    tree_.frames.push_back(prefix + (name.empty() ? "(anonymous)" : name));
  }

  std::uint32_t read_frame_number() {
    const std::int64_t frame = json_.integer();
    return frame >= 0 && frame < CallTree::none ? frame : CallTree::none;
  }

  std::uint32_t callee_of(std::uint32_t caller, std::uint32_t frame) {
    const auto [entry, is_new] = callees_.try_emplace({caller, frame}, tree_.nodes.size());
    if (is_new) {
      tree_.nodes.push_back({caller, frame});
    }
    return entry->second;
  }

  std::uint32_t read_stack() {
    std::uint32_t node = CallTree::none;
    json_.elements([&] { node = callee_of(node, read_frame_number()); });
    return node;
  }

  void read_event(Profile& profile) {
    bool opens = false;
    std::uint32_t frame = CallTree::none;
    double time = profile.since;
    json_.members([&](std::string_view key) {
      if (key == "type") {
        opens = json_.text() == "O";
      } else if (key == "frame") {
        frame = read_frame_number();
      } else if (key == "at") {
        time = json_.real();
      }
    });
    const bool is_any_open = profile.open != CallTree::none;
    if (is_any_open && time < profile.since) {
      throw Damage("an event that is earlier than the one before it");
    }
    if (!opens && (!is_any_open || tree_.nodes[profile.open].frame != frame)) {
      throw Damage("an event that closes another frame than the innermost");
    }
    profile.pass_time(time);
    profile.open = opens ? callee_of(profile.open, frame) : tree_.nodes[profile.open].caller;
  }

  void read_profile() {
    Profile profile;
    json_.members([&](std::string_view key) {
      if (key == "name") {
        profile.name = json_.text();
      } else if (key == "unit") {
        profile.unit = json_.text();
      } else if (key == "endValue" && json_.peek() != 'n') {
        profile.end = json_.real();
      } else if (key == "samples") {
        json_.elements([&] { profile.nodes.push_back(read_stack()); });
      } else if (key == "weights") {
        json_.elements([&] { profile.weights.push_back(json_.real()); });
      } else if (key == "events") {
        json_.elements([&] { read_event(profile); });
      }
    });
    profile.pass_time(profile.end.value_or(profile.since));
    if (profile.weights.size() != profile.nodes.size()) {
      throw Damage("a profile that has not one weight for each sample");
    }
    profiles_.push_back(std::move(profile));
  }

  void add_thread(Profile profile, bool has_fractions) {
    constexpr double heaviest = 9e18;
    CallTree::Thread& thread = tree_.threads.emplace_back();
    thread.task.tid = static_cast<std::int32_t>(tree_.threads.size());
    thread.name = profile.name;
    double factor = 1;
    if (const std::optional<double> nanoseconds = look_up(time_units, profile.unit)) {
      thread.unit = "nanoseconds";
      factor = *nanoseconds;
    } else if (!profile.is_without_unit()) {
      thread.unit = "bytes";
    } else if (has_fractions) {
      thread.unit = profiles::unit_of_fractions;
      factor = 1e6;
    }
    thread.samples.reserve(profile.nodes.size());
    for (std::size_t i = 0; i < profile.nodes.size(); ++i) {
      const double weight = profile.weights[i] * factor;
      if (std::abs(weight) > heaviest) {
        report_->add_loss(Loss::records_damaged, input_->name(), "", "too large a weight");
      } else {
        thread.samples.push_back({0, std::llround(weight), profile.nodes[i]});
      }
    }
  }

  void explain() const {
    if (std::ranges::any_of(tree_.nodes, [&](const CallTree::Node& node) {
          return node.frame >= tree_.frames.size();
        })) {
      report_->add_notice(Notice::gap("frames-missing",
                                      "{}: it refers to frames that it lacks; they are [unknown]",
                                      input_->name()));
    }
    if (std::ranges::any_of(tree_.threads, [&](const CallTree::Thread& thread) {
          return thread.unit != tree_.threads[0].unit;
        })) {
      report_->add_notice(Notice::remark(
          "units-differ", "{}: its profiles have different units; args->unit tells them apart",
          input_->name()));
    }
  }

  Input* input_;
  TraceReport* report_;
  documents::JsonCursor json_;
  CallTree tree_;
  // By caller and frame.
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> callees_;
  std::vector<Profile> profiles_;
  bool has_list_ = false;
};

bool recognises(std::string_view head, bool /*is_whole*/) {
  return documents::has_member(head, "shared.frames.name") ||
         documents::has_member(head, "profiles.startValue") ||
         (documents::has_member(head, "$schema") && contains(head, "www.speedscope.app"));
}

CallTree read_tree(Input& input, TraceReport& report) {
  return Document(input, report).read();
}

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  return profiles::open_tree(std::move(input), context, "speedscope profile", read_tree);
}

}  // namespace

Format speedscope_format() {
  return {"speedscope", recognises, open};
}

}  // namespace dtq
