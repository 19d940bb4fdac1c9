#include "driver/slices/probe_roles.h"

#include <array>
#include <optional>

namespace dtq {
namespace {

using Edge = ProbeRole::Edge;

struct IntervalEnd {
  Edge edge;
  SliceFamily family;
  std::string category;
  std::string name;
};

// The provider without a process's number, so that `pid12` and `pid34` share their kinds.
std::string category_of(const ProbeName& probe) {
  if (probe.provider == "span") {
    return probe.module;
  }
  const std::string provider =
      probe.provider.substr(0, probe.provider.find_last_not_of("0123456789") + 1);
  return probe.module.empty() || probe.module == "vmlinux" ? provider
                                                           : provider + ':' + probe.module;
}

Edge edge_among(std::string_view name, std::string_view opener, std::string_view closer) {
  if (name == opener) {
    return Edge::opens;
  }
  return name == closer ? Edge::closes : Edge::none;
}

// An empty provider stands for any.
struct FixedPair {
  std::string_view provider;
  std::string_view opener;
  std::string_view closer;
  SliceFamily family;
  // Unless the probe's function names it.
  std::string_view name = {};
};

constexpr std::array fixed_pairs = std::to_array<FixedPair>({
    {"syscall", "entry", "return", SliceFamily::syscall},
    {"span", "entry", "return", SliceFamily::span},
    {"span", "begin", "end", SliceFamily::async_span},
    {"intr", "entry", "return", SliceFamily::interrupt},
    {"io", "start", "done", SliceFamily::io, "block I/O"},
    {"sched", "on-cpu", "off-cpu", SliceFamily::running, "on a CPU"},
    {"", "entry", "return", SliceFamily::function},
});

std::optional<IntervalEnd> as_fixed_pair(const ProbeName& probe) {
  for (const FixedPair& pair : fixed_pairs) {
    const Edge edge = edge_among(probe.name, pair.opener, pair.closer);
    if (edge != Edge::none && (pair.provider.empty() || pair.provider == probe.provider)) {
      return IntervalEnd{edge, pair.family, category_of(probe),
                         pair.name.empty() ? probe.function : std::string(pair.name)};
    }
  }
  return std::nullopt;
}

// The two ends of a pair may be in different functions, so the function names only a pair whose
// probes are a bare `start` and `end`. `x-done` is DTrace's spelling; the kernel's `x_done` events
// seldom fire in the thread of their `x_start`.
std::optional<IntervalEnd> as_named_pair(const ProbeName& probe) {
  const std::size_t separator = probe.name.find_last_of("_-.");
  const bool is_bare = separator == std::string::npos;
  const std::string suffix = probe.name.substr(is_bare ? 0 : separator + 1);
  const bool opens = suffix == "start" || suffix == "begin" || suffix == "entry";
  const bool closes = suffix == "end" || suffix == "return" || probe.name.ends_with("-done");
  if ((!opens && !closes) || probe.provider == "proc") {
    return std::nullopt;
  }
  return IntervalEnd{opens ? Edge::opens : Edge::closes, SliceFamily::pair, category_of(probe),
                     is_bare ? probe.function : probe.name.substr(0, separator)};
}

std::string point_name(const ProbeName& probe) {
  if (probe.provider == "span") {
    return probe.function;
  }
  return probe.function.empty() ? probe.name : probe.function + ':' + probe.name;
}

}  // namespace

bool is_raw_call(const ProbeName& probe) {
  return probe.provider == "event" &&
         (probe.module == "raw_syscalls" || probe.module == "syscalls");
}

void ProbeRoles::catch_up() {
  for (auto id = static_cast<ProbeId>(roles_.size()); id < catalogue_.size(); ++id) {
    const Probe& probe = catalogue_[id];
    const bool can_fire = probe.audience == Audience::all && filter_[id].is_enabled;
    roles_.push_back(can_fire ? role_of(probe.name, *probe.signature) : ProbeRole{Edge::unwanted});
  }
}

ProbeRole ProbeRoles::role_of(const ProbeName& probe, const Signature& signature) {
  // A flow's begin and end are the two ends of an arrow, and of no interval.
  if (probe.provider == "flow") {
    return {.edge = edge_among(probe.name, "begin", "end"),
            .point = &kind(SliceFamily::flow, probe.module, probe.function)};
  }
  has_syscalls_ |= probe.provider == "syscall";
  const bool is_counter = probe.provider == "span" && probe.name == "counter";
  const SliceKind& point = kind(is_counter ? SliceFamily::counter : SliceFamily::event,
                                category_of(probe), point_name(probe));
  if (is_raw_call(probe)) {
    return {.edge = Edge::raw_call, .point = &point};
  }
  std::optional<IntervalEnd> end = as_fixed_pair(probe);
  end = end ? end : as_named_pair(probe);
  if (!end) {
    return {.point = &point};
  }
  SliceKind& interval =
      kind(end->family, end->category, end->name.empty() ? end->category : end->name);
  (end->edge == Edge::opens ? interval.has_opener : interval.has_closer) = true;
  interval.lacks_pair_field |= signature.find(pair_field_) == nullptr;
  return {end->edge, &interval, &point};
}

SliceKind& ProbeRoles::kind(SliceFamily family, const std::string& category,
                            const std::string& name) {
  const auto id = static_cast<std::uint32_t>(kinds_.size());
  return kinds_.try_emplace({family, category, name}, SliceKind{id, family, category, name})
      .first->second;
}

}  // namespace dtq
