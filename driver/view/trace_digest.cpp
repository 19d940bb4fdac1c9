#include "driver/view/trace_digest.h"

#include <algorithm>
#include <array>

#include "driver/view/shown_text.h"
#include "runtime/abi/stack_text.h"
#include "runtime/base/output/output_file.h"
#include "runtime/base/output/time_text.h"
#include "runtime/base/output/visible_text.h"

namespace dtq::view {
namespace {

constexpr std::size_t most_kinds = 4'000;
constexpr std::size_t most_tracks = 4'000;
constexpr std::size_t most_cpus = 2'048;
constexpr std::size_t most_flames = 12;
constexpr std::size_t longest_value = 500;
constexpr std::size_t longest_description = 4'000;
// A stack comes on top of that, since the flame graph of a range is made from it.
constexpr std::size_t longest_stack = 60'000;
// What a frame of a flame graph is reckoned to cost, beside the slices' budget.
constexpr std::size_t budget_per_frame = 400;

constexpr std::array family_names = {"syscall",  "span",      "async_span", "pair",
                                     "function", "interrupt", "io",         "running",
                                     "flow",     "counter",   "event"};

bool is_stack(std::string_view field) {
  return field == "stack" || field == "ustack";
}

// clang ends its trace with the sum for each kind of span, written as a span on a thread of its
// own.
bool is_clang_total(const RawFiring& firing) {
  std::string_view function = firing.name->function;
  return take(function, "Total ") && firing.find("args->avg_ms") != nullptr;
}

// As `SliceRow` in page/data.d.ts.
void write_slice(Json& json, const SampledSlice& slice, SliceFamily family) {
  const auto relations = [&] {
    if (family == SliceFamily::flow) {
      json.tuple({slice.span, slice.parent, slice.to_track, slice.is_backward ? 1 : 0});
    } else if (slice.span != 0 || slice.within >= 0 || slice.self != slice.duration) {
      json.tuple({slice.span, slice.parent, slice.duration - slice.self,
                  slice.duration - slice.held, slice.within, slice.is_repeat ? 1 : 0});
    } else {
      json.write(0);
    }
  };
  json.tuple({slice.start, slice.duration, slice.kind, slice.track, slice.cpu,
              static_cast<int>(slice.shape), slice.is_async ? 1 : 0, slice.fields, relations});
}

// A description has a line for each field: its name, a tab and its value. A stack goes on in lines
// without a name. An empty line parts an interval's two ends.
void append_field(std::string& out, std::string_view name, const FiringValue& value) {
  append_visible(out, name);
  const auto* text = std::get_if<std::string_view>(&value);
  if (text != nullptr && is_stack(name)) {
    for (std::string_view stack = *text; !stack.empty();) {
      append(out, "\t{}\n", shown_name(take_frame(stack)));
    }
    return;
  }
  out += '\t';
  const std::size_t begin = out.size();
  append_value_text(out, name, text != nullptr ? text->substr(0, 2 * longest_value) : value);
  cut_short(out, longest_value, begin);
  out += '\n';
}

// Appends the firing's stacks, or else its other fields, within a limit.
void append_fields(std::string& out, const RawFiring& firing, bool stacks) {
  const std::size_t begin = out.size();
  visit_slice_fields(firing, [&](std::string_view name, const FiringValue& value) {
    if (is_stack(name) == stacks) {
      append_field(out, name, value);
    }
  });
  if (const std::size_t limit = stacks ? longest_stack : longest_description;
      out.size() - begin > limit) {
    cut_short(out, limit, begin);
    out += '\n';
  }
}

void append_description(std::string& out, const RawFiring* firing) {
  if (firing != nullptr) {
    append_fields(out, *firing, false);
    if (firing->find("stack") != nullptr || firing->find("ustack") != nullptr) {
      append_fields(out, *firing, true);
    }
  }
}

// All system calls share a graph, and so do all functions.
std::string flame_title(const ProbeName& probe) {
  if (probe.name == "entry" || probe.name == "return") {
    return shown_name(ProbeName{probe.provider, "", "", probe.name}.text());
  }
  return shown_name(
      ProbeName{probe.provider, probe.module == "vmlinux" ? "" : probe.module, "", probe.name}
          .text());
}

}  // namespace

TraceDigest::TraceDigest(Trace& trace, const SliceRequest& request, std::size_t budget)
    : trace_(trace),
      sample_(budget, [this](const SampledSlice& slice) { count_left_out(slice); }),
      arrows_(std::bind_front(&TraceDigest::add_arrow, this)) {
  extent_ = read_slices(trace, request, *this);
  if (clang_totals_ > 0) {
    trace.messenger()(Severity::note,
                      fmt::format("clang's {} `Total` rows are sums and not work, so the page "
                                  "leaves them out",
                                  clang_totals_));
  }
}

bool TraceDigest::observe(const RawFiring& firing) {
  if (is_clang_total(firing)) {
    clang_totals_ += firing.name->name == "entry" ? 1 : 0;
    return false;
  }
  Track& track = tracks_[track_of(firing.thread)];
  if (const std::string_view name = thread_name(firing);
      !track.is_shared && !is_same_name(track.name, name)) {
    track.name = name;
  }
  add_stacks(firing);
  return true;
}

void TraceDigest::add(const Slice& slice) {
  SampledSlice sampled = {.start = slice.start,
                          .duration = slice.end - slice.start,
                          .kind = kind_of(*slice.kind),
                          .track = track_of(slice.thread),
                          .shape = slice.shape,
                          .is_async = slice.is_async,
                          .is_repeat = slice.share.is_repeat,
                          .self = slice.share.self,
                          .held = slice.share.held,
                          .span = slice.span,
                          .parent = slice.parent.value_or(0)};
  if (slice.share.within != nullptr) {
    sampled.within = static_cast<std::int32_t>(kind_of(*slice.share.within));
  }
  if (slice.cpu && (cpus_.size() < most_cpus || cpus_.contains(*slice.cpu))) {
    sampled.cpu = cpus_.try_emplace(*slice.cpu).first->first;
  }
  kinds_[sampled.kind].has_parents |= slice.parent.has_value();
  count(sampled, slice.share.total);
  sample_.offer(sampled, [&] { return fields_of(slice, sampled); });
}

void TraceDigest::add(const FlowEvent& event, const RawFiring& /*firing*/) {
  arrows_.add(event);
}

// An arrow is counted and thinned like an interval, with the delay as its duration.
void TraceDigest::add_arrow(const FlowEvent& from, const FlowEvent& to) {
  const auto [start, end] = std::minmax(from.time, to.time);
  SampledSlice sampled = {.start = start,
                          .duration = end - start,
                          .kind = kind_of(*from.kind),
                          .track = track_of(from.thread),
                          .shape = SliceShape::interval,
                          .self = end - start,
                          .held = end - start,
                          .span = to.span,
                          .parent = from.span,
                          .to_track = track_of(to.thread),
                          .is_backward = to.time < from.time};
  count(sampled, sampled.duration);
  sample_.offer(sampled, [] { return ""; });
}

void TraceDigest::count(SampledSlice& slice, Time total) {
  KindTotals& kind = kinds_[slice.kind];
  kind.rate.add(slice.start, slice.start);
  kind.points += slice.shape == SliceShape::point ? 1 : 0;
  kind.unfinished += slice.shape == SliceShape::unfinished ? 1 : 0;
  kind.unopened += slice.shape == SliceShape::unopened ? 1 : 0;
  if (slice.shape == SliceShape::interval) {
    slice.band = static_cast<std::uint16_t>(kind.durations.add(slice.duration));
    kind.total += static_cast<double>(total);
    kind.self += static_cast<double>(slice.self);
  }
  ++slices_;
}

std::uint32_t TraceDigest::kind_of(const SliceKind& kind) {
  kind_places_.resize(std::max<std::size_t>(kind_places_.size(), kind.id + 1));
  std::optional<std::uint32_t>& place = kind_places_[kind.id];
  if (place) {
    return *place;
  }
  place = static_cast<std::uint32_t>(kinds_.size());
  if (kinds_.size() < most_kinds) {
    kinds_.push_back({kind.family, shown_name(kind.category), shown_name(kind.name)});
  } else if (const auto [shared, is_new] = shared_kinds_.emplace(kind.family, *place); is_new) {
    kinds_.push_back({kind.family, "", "(further kinds)", true});
  } else {
    place = shared->second;
  }
  return *place;
}

std::uint32_t TraceDigest::track_of(const ThreadIdentity& thread) {
  const std::tuple key(thread.pid, thread.tid, thread.tid == 0 ? thread.slot : 0);
  if (last_track_.second && last_track_.first == key) {
    return *last_track_.second;
  }
  if (const auto known = track_places_.find(key); known != track_places_.end()) {
    last_track_ = *known;
    return known->second;
  }
  if (tracks_.size() < most_tracks) {
    track_places_.emplace(key, tracks_.size());
    tracks_.push_back({thread.pid, thread.tid});
  } else if (tracks_.size() == most_tracks) {
    tracks_.push_back({.name = "(further threads)", .is_shared = true});
  }
  return static_cast<std::uint32_t>(tracks_.size() - 1);
}

void TraceDigest::add_stacks(const RawFiring& firing) {
  const std::string_view kernel = firing.text("stack");
  const std::string_view user = firing.text("ustack");
  if (kernel.empty() && user.empty()) {
    return;
  }
  CallTree*& tree = flame_of_probe_[firing.probe];
  if (tree == nullptr) {
    const ProbeName& probe = *firing.name;
    const std::string title = flame_title(probe);
    const bool has_room = flames_.size() < most_flames || flames_.contains(title);
    tree = &flames_[has_room || probe.provider == "profile" ? title : "(further probes)"];
  }
  stack_.assign(kernel).append(user);
  append_visible(stack_, firing.execname);
  const auto* weight = std::get_if<std::int64_t>(firing.find("args->weight"));
  tree->add(stack_, weight != nullptr ? std::max<std::int64_t>(*weight, 0) : 1, 1);
  if (weight != nullptr) {
    tree->set_unit(firing.text("args->unit"));
  }
}

std::string TraceDigest::fields_of(const Slice& slice, const SampledSlice& sampled) {
  std::string& text = description_;
  text.clear();
  if (kinds_[sampled.kind].is_shared) {
    append(text, "kind\t{} {}\n", shown_name(slice.kind->category), shown_name(slice.kind->name));
  }
  if (tracks_[sampled.track].is_shared) {
    append(text, "thread\t{} {}/{}\n", shown_name(trace_.strings()[slice.thread.execname]),
           slice.thread.pid, slice.thread.tid);
  }
  const std::size_t begin = text.size();
  append_description(text, slice.opening);
  if (slice.shape != SliceShape::interval) {
    append_description(text, slice.closing);
    return text;
  }
  const std::size_t middle = text.size();
  text += '\n';
  if (slice.closing->thread.tid != slice.thread.tid) {
    append(text, "thread\t{} {}/{}\n", shown_name(thread_name(*slice.closing)),
           slice.closing->thread.pid, slice.closing->thread.tid);
  }
  append_description(text, slice.closing);
  const std::string_view closing = std::string_view(text).substr(middle + 1);
  const bool is_news =
      !closing.empty() && closing != std::string_view(text).substr(begin, middle - begin);
  return text.substr(0, is_news ? text.size() : middle);
}

void TraceDigest::count_left_out(const SampledSlice& slice) {
  ++slices_left_out_;
  left_out_.add(slice);
  KindTotals& kind = kinds_[slice.kind];
  ++kind.left_out;
  if (slice.shape == SliceShape::interval) {
    kind.longest_left_out = std::max(kind.longest_left_out, slice.duration);
  }
  const Time end = slice.start + slice.duration;
  tracks_[slice.track].left_out.add(slice.start, end);
  if (slice.cpu >= 0 && kind.family == SliceFamily::running) {
    cpus_[slice.cpu].running_left_out.add(slice.start, end);
  } else if (slice.cpu >= 0) {
    cpus_[slice.cpu].events_left_out.add(slice.start, slice.start);
  }
}

void TraceDigest::write_json(Json& json, std::size_t budget) {
  const auto slices = json.each(sample_.finish(budget), [&](const SampledSlice& slice) {
    write_slice(json, slice, kinds_[slice.kind].family);
  });
  const TraceInfo& info = trace_.info();
  const std::optional<Time> offset = extent_.firings > 0 ? info.wall_clock_offset : std::nullopt;
  json.begin({{"slices", slices},
              {"format", info.format},
              {"timed", info.has_timestamps},
              {"origin", fmt::to_string(extent_.origin)},
              {"firstEvent", extent_.first_event},
              {"length", extent_.length},
              {"leftOut", left_out_},
              {"firings", extent_.firings},
              {"began", offset ? date_text(extent_.origin + *offset) : ""},
              {"kinds", json.each(kinds_, [&](KindTotals& kind) { write_kind(json, kind); })}});
  add_tracks(json);
  const auto flames = json.each(flames_, [&](auto& flame) {
    flame.second.prune(budget / budget_per_frame / flames_.size());
    json.object({{"title", flame.first}, {"tree", flame.second}});
  });
  json.add({{"flames", flames}});
  json.end();
}

void TraceDigest::write_kind(Json& json, KindTotals& kind) const {
  json.object({{"family", family_names[static_cast<std::size_t>(kind.family)]},
               {"category", kind.category},
               {"name", kind.name},
               {"shared", kind.is_shared},
               {"hasParents", kind.has_parents},
               {"total", kind.total},
               {"self", kind.self},
               {"points", kind.points},
               {"unfinished", kind.unfinished},
               {"unopened", kind.unopened},
               {"leftOut", kind.left_out},
               {"longestLeftOut", kind.longest_left_out},
               {"durations", kind.durations},
               {"rate", kind.rate.cover(extent_.length)}});
}

void TraceDigest::add_tracks(Json& json) {
  const auto tracks = json.each(tracks_, [&](Track& track) {
    json.object({{"pid", track.pid},
                 {"tid", track.tid},
                 {"shared", track.is_shared},
                 {"name", shown_name(track.name)},
                 {"leftOut", track.left_out.cover(extent_.length)}});
  });
  const bool has_switches =
      std::ranges::count(kinds_, SliceFamily::running, &KindTotals::family) > 0;
  const auto cpus = json.each(cpus_, [&](auto& cpu) {
    TimeBins& left_out = has_switches ? cpu.second.running_left_out : cpu.second.events_left_out;
    json.object({{"id", cpu.first}, {"leftOut", left_out.cover(extent_.length)}});
  });
  json.add({{"tracks", tracks}, {"cpus", cpus}});
}

}  // namespace dtq::view
