#include "runtime/engine/output/probe_lines.h"

#include <utility>

#include "runtime/base/output/output_file.h"

namespace dtq {
namespace {

bool is_named(const ProbeName& probe, const std::string& word) {
  return probe.name == word || probe.name.ends_with("-" + word);
}

}  // namespace

void ProbeLines::begin(std::string& out, const Origin& origin, const ProbeName& name,
                       const Options& options) {
  const bool needs_heading = !std::exchange(has_heading_, true);
  if (options.quiet && !options.flow_indent) {
    return;
  }
  const std::string cpu = origin.cpu ? fmt::to_string(*origin.cpu) : "-";
  if (options.flow_indent) {
    out += needs_heading ? fmt::format("CPU {:<41}\n", "FUNCTION") : "";
    append(out, "{:>3} {:<41} ", cpu, flow_label(origin, name));
  } else {
    out += needs_heading ? fmt::format("CPU {:>6} {:>32}\n", "ID", "FUNCTION:NAME") : "";
    append(out, "{:>3} {:>6} {:>32} ", cpu, origin.probe, name.function + ':' + name.name);
  }
}

std::string ProbeLines::flow_label(const Origin& origin, const ProbeName& name) {
  constexpr std::size_t step = 2;
  const Origin previous = std::exchange(previous_, origin);
  // A later clause for the same firing does not move the margin again.
  const bool is_same_firing = origin.probe == previous.probe && origin.tid == previous.tid &&
                              origin.clause > previous.clause;
  const char shaft = name.provider == "syscall" ? '=' : '-';
  std::size_t& indent = indents_[origin.tid];
  std::string label;
  if (is_named(name, "entry") && !is_same_firing) {
    label = fmt::format("{:{}} {}> {}", "", indent, shaft, name.function);
    indent += step;
  } else if (is_named(name, "return")) {
    indent -= indent > 0 && !is_same_firing ? step : 0;
    label = fmt::format("{:{}} <{} {}", "", indent, shaft, name.function);
  } else {
    label = fmt::format("{:{}}| {}:{}", "", indent, name.function, name.name);
  }
  if (indent == 0) {
    indents_.erase(origin.tid);
  }
  return label;
}

}  // namespace dtq
