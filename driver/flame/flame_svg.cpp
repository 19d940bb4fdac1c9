// A frame is an <svg> element of its own, which cuts its label off in any font and at any zoom. Its
// place is in percentages, so the graph has whatever width it is given.
#include "driver/flame/flame_svg.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "driver/flame/flame_tree.h"
#include "driver/formats/xml_text.h"
#include "driver/view/shown_text.h"
#include "runtime/abi/stack_text.h"
#include "runtime/base/spelling.h"
#include "runtime/engine/output/table_cells.h"

namespace dtq::flame {
namespace {

constexpr std::size_t most_frames_in_file = 6'000;
constexpr int page_width = 1200;
constexpr std::size_t row_height = 17;
// Of the whole. On less, there is no room for three letters.
constexpr double least_labelled_width = 0.02;
// Two runs that hardly differ must not look as if they did.
constexpr double least_change_in_full_colour = 0.05;

constexpr std::string_view style = R"(<style>
text { font: 12px Verdana, 'DejaVu Sans', sans-serif; fill: #1b1f24; white-space: pre; }
.heading { font-size: 14px; font-weight: bold; }
.remark { fill: #57606a; }
.frame rect { stroke: #fff; stroke-width: 0.5; }
.narrow rect { stroke: none; }
.narrow text, .hidden { display: none; }
.faded rect { opacity: 0.3; }
.faded text { fill: #6e7781; }
.live .frame { cursor: pointer; }
.live .frame:hover rect { stroke: #1b1f24; stroke-width: 2; }
</style>)";

using Colour = std::array<double, 3>;

std::string blend(const Colour& from, const Colour& to, double part) {
  std::string text = "#";
  for (std::size_t i = 0; i < from.size(); ++i) {
    append(text, "{:02x}", std::lround(std::lerp(from[i], to[i], part)));
  }
  return text;
}

// The kernel is blue and the rest is warm. A name has the same shade wherever it stands.
std::string colour_of_name(const Frame& frame) {
  const double shade = static_cast<double>(std::hash<std::string_view>()(frame.name) % 100) / 100;
  if (frame.depth == 0) {
    return "#d0d7de";
  }
  return frame.name.starts_with("vmlinux`") ? blend({130, 185, 245}, {180, 215, 250}, shade)
                                            : blend({248, 145, 105}, {252, 212, 110}, shade);
}

// Without its module, and without the folders of its file.
std::string label_of(const Frame& frame) {
  FrameParts parts = FrameParts::of(frame.name);
  parts.name = function_of(parts.name);
  parts.location.remove_prefix(parts.location.rfind('/') + 1);
  return view::shown_name(frame.is_function ? parts.text() : frame.name);
}

// "42", or with a unit "1.50KiB (1536 bytes)".
std::string amount_text(const WeighedStacks& stacks, const Amount& weight) {
  if (stacks.unit == TableResult::Unit::none || weight == 0) {
    return weight.text();
  }
  const bool is_size = stacks.unit == TableResult::Unit::bytes;
  const Amount amount = stacks.in_unit(weight);
  const ColumnSpec column = {"", is_size ? ColumnSpec::Form::size : ColumnSpec::Form::duration};
  return fmt::format("{} ({} {})", number_text(amount.value(), column, 0), amount.text(),
                     is_size ? "bytes" : "ns");
}

std::string figures_text(const WeighedStacks& stacks, Amount Weights::* run, const Frame& frame,
                         const Frame& root) {
  const auto text_of = [&](const Weights& weights) {
    return fmt::format("{}, {:.2f}%", amount_text(stacks, weights.*run),
                       100 * share(weights.*run, root.total.*run));
  };
  return fmt::format("{}; self {}", text_of(frame.total), text_of(frame.self));
}

std::string name_of(const WeighedStacks& stacks) {
  return fmt::format("{}: {}", view::shown_name(stacks.owner), view::shown_name(stacks.measure));
}

// One aggregation or table, in one run or in two.
class Graph {
 public:
  // `before` is null if there is only one run. Both outlast this.
  Graph(const WeighedStacks* before, const WeighedStacks& after, std::size_t most_frames)
      : before_(before), after_(after), tree_(lay_out(before, after, most_frames)) {
    for (const Frame& frame : tree_.frames) {
      greatest_change_ = std::max(greatest_change_, std::abs(change_of(frame)));
    }
  }

  // Returns where the next can begin.
  std::size_t write(std::string& out, std::size_t top) const {
    append(out, "<svg class=\"graph\" x=\"1%\" y=\"{}\" width=\"98%\" overflow=\"visible\">\n",
           top);
    append(out, "<text class=\"heading\" y=\"22\">{}</text>\n", xml_text(heading()));
    std::size_t y = 32;
    for (const std::string& remark : remarks()) {
      append(out, "<text class=\"remark\" y=\"{}\">{}</text>\n", y + 8, xml_text(remark));
      y += row_height;
    }
    for (const Frame& frame : tree_.frames) {
      write_frame(out, frame, y + (frame.depth * row_height));
    }
    out += "</svg>\n";
    return top + y + ((std::ranges::max(tree_.frames, {}, &Frame::depth).depth + 2) * row_height);
  }

 private:
  const Weights& whole() const { return tree_.frames[0].total; }

  double change_of(const Frame& frame) const {
    return share(frame.total.after, whole().after) - share(frame.total.before, whole().before);
  }

  std::string heading() const {
    const std::string total = amount_text(after_, whole().after);
    if (before_ == nullptr) {
      return fmt::format("{}, {} in all", name_of(after_), total);
    }
    return fmt::format("{}, from {} to {}{}", name_of(*before_),
                       amount_text(*before_, whole().before), total,
                       before_->owner == after_.owner ? "" : " of " + name_of(after_));
  }

  std::vector<std::string> remarks() const {
    std::vector<std::string> lines;
    if (before_ != nullptr) {
      lines.push_back(fmt::format(
          "Red frames have gained share and blue ones have lost it, by {:.1f} points at full "
          "colour. A frame is as wide as the mean of its two shares.",
          100 * greatest_change_));
    }
    if (tree_.widest_left_out > 0) {
      lines.push_back(
          fmt::format("Some frames of {:.2g}% or less are not drawn. They count in their callers.",
                      100 * tree_.widest_left_out));
    }
    if (tree_.is_too_deep) {
      lines.push_back(fmt::format(
          "Frames below the first {} are not drawn. They count in their callers.", greatest_depth));
    }
    return lines;
  }

  std::string figures(const Frame& frame) const {
    const Frame& root = tree_.frames[0];
    const std::string after = figures_text(after_, &Weights::after, frame, root);
    return before_ == nullptr ? after
                              : fmt::format("old: {}\nnew: {}\n{:+.2f} points",
                                            figures_text(*before_, &Weights::before, frame, root),
                                            after, 100 * change_of(frame));
  }

  std::string colour_of(const Frame& frame) const {
    if (before_ == nullptr) {
      return colour_of_name(frame);
    }
    const double change = change_of(frame);
    return blend({232, 232, 232}, change > 0 ? Colour{250, 100, 85} : Colour{80, 155, 250},
                 std::abs(change) / greatest_change_);
  }

  void write_frame(std::string& out, const Frame& frame, std::size_t y) const {
    append(out,
           R"(<svg class="frame{}{}" x="{:.5f}%" y="{}" width="{:.5f}%" height="{}">)"
           "<title>{}\n{}</title>"
           R"(<rect width="100%" height="100%" fill="{}"/><text x="3" y="12">{}</text></svg>)"
           "\n",
           frame.is_function ? "" : " key", frame.width < least_labelled_width ? " narrow" : "",
           100 * frame.left, y, 100 * frame.width, row_height - 1,
           xml_text(view::shown_name(frame.name)), figures(frame), colour_of(frame),
           xml_text(label_of(frame)));
  }

  const WeighedStacks* before_;
  const WeighedStacks& after_;
  Tree tree_;
  double greatest_change_ = least_change_in_full_colour;
};

void warn_of_negatives(const std::vector<WeighedStacks>& all, const Messenger& messenger) {
  for (const WeighedStacks& stacks : all) {
    const auto count =
        std::ranges::count_if(stacks.weights, [](const auto& entry) { return entry.second < 0; });
    if (count > 0) {
      messenger(Severity::warning,
                fmt::format("{} has {}, which a flame graph cannot show; --format pprof can",
                            stacks.owner, counted(count, "negative value")));
    }
  }
}

// `before` is null if there is only one run.
struct Subject {
  const WeighedStacks* before;
  const WeighedStacks* after;
};

std::string document(const std::vector<Subject>& subjects) {
  std::string body;
  std::size_t height = 0;
  for (const auto& [before, after] : subjects) {
    height = Graph(before, *after, most_frames_in_file / subjects.size()).write(body, height);
  }
  if (subjects.empty()) {
    body = "<text class=\"heading\" x=\"1%\" y=\"22\">The script found no stacks.</text>\n";
    height = 2 * row_height;
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">
{2}
<rect width="100%" height="100%" fill="#fff"/>
{3}<script><![CDATA[
{4}]]></script>
</svg>
)",
                     page_width, height, style, body, script_text());
}

// Adds an empty one for each that only the other run has.
void add_missing(std::vector<WeighedStacks>& all, const std::vector<WeighedStacks>& other) {
  for (const WeighedStacks& stacks : other) {
    if (std::ranges::count(all, stacks.owner, &WeighedStacks::owner) == 0) {
      all.push_back({stacks.owner, stacks.measure, stacks.unit, stacks.scale});
    }
  }
}

}  // namespace

void write_svg(std::vector<WeighedStacks>&& all, OutputFile& output, const Messenger& messenger) {
  warn_of_negatives(all, messenger);
  std::vector<Subject> subjects;
  subjects.reserve(all.size());
  for (const WeighedStacks& stacks : all) {
    subjects.push_back({nullptr, &stacks});
  }
  output.text() += document(subjects);
}

std::string difference_svg(std::vector<WeighedStacks> before, std::vector<WeighedStacks> after,
                           const Messenger& messenger) {
  warn_of_negatives(before, messenger);
  warn_of_negatives(after, messenger);
  // Shares can be compared even if one run counts samples and the other has their times.
  if (before.size() == 1 && after.size() == 1) {
    return document({{before.data(), after.data()}});
  }
  add_missing(before, after);
  add_missing(after, before);
  std::vector<Subject> subjects;
  subjects.reserve(after.size());
  for (const WeighedStacks& stacks : after) {
    subjects.push_back({&*std::ranges::find(before, stacks.owner, &WeighedStacks::owner), &stacks});
  }
  return document(subjects);
}

}  // namespace dtq::flame
