#include "driver/slices/slices.h"

#include <algorithm>
#include <limits>
#include <map>
#include <memory>
#include <ranges>

namespace dtq {
namespace {

using Edge = ProbeRole::Edge;

// A trace may open intervals without end, so past these the oldest count as unfinished.
constexpr std::size_t max_depth = 2'000;
constexpr std::size_t max_open_by_value = 100'000;

struct OpenSlice {
  const SliceKind* kind;
  const SliceKind* point;
  Time start;
  ThreadIdentity thread;
  std::optional<std::int32_t> cpu;
  std::unique_ptr<KeptFiring> opening;
  std::int64_t span = 0;
  std::optional<std::int64_t> parent = {};
  // At most one of these says who else shares its time.
  std::optional<Nests::Place> place = {};
  bool is_in_parentage = false;
};

struct OpenInThread {
  // Outermost first.
  std::vector<OpenSlice> stack;
  // Time on a CPU takes no part in the nesting.
  std::optional<OpenSlice> running;
};

std::optional<std::int64_t> integer_of(const RawFiring& firing, std::string_view field) {
  const auto* number = std::get_if<std::int64_t>(firing.find(field));
  return number == nullptr ? std::nullopt : std::optional(*number);
}

std::int64_t serial_of(const RawFiring& firing) {
  return integer_of(firing, "args[0]->serial").value_or(0);
}

// A new thread or process starts by returning from its parent's call, which is no second call.
bool is_first_return(const SliceKind& kind, const RawFiring& firing) {
  return kind.family == SliceFamily::syscall && integer_of(firing, "arg0") == 0 &&
         (kind.name.starts_with("clone") || kind.name.ends_with("fork"));
}

std::optional<std::int32_t> cpu_of(const RawFiring& firing) {
  const std::optional<std::int64_t> cpu = integer_of(firing, "cpu");
  if (!cpu || *cpu < 0 || *cpu > std::numeric_limits<std::int16_t>::max()) {
    return std::nullopt;
  }
  return static_cast<std::int32_t>(*cpu);
}

// When one of these ends, those of its family within it have ended too, as after a longjmp().
bool nests_strictly(SliceFamily family) {
  return family != SliceFamily::pair;
}

class Pairer {
 public:
  Pairer(Trace& trace, const SliceRequest& request, SliceSink& sink)
      : trace_(trace), request_(request), sink_(sink) {}

  void begin_batch(const Batch& batch) {
    if (!roles_) {
      roles_.emplace(trace_.catalogue(), trace_.filter(), request_.pair_field);
    }
    roles_->catch_up();
    result_.origin = batch.origin.value_or(0);
    watermark_ = batch.watermark;
  }

  void take(const RawFiring& firing) {
    now_ = std::max(now_, since_origin(firing.time));
    if (firing.probe == thread_gone_probe) {
      abandon_all(open_in(firing.thread));
      return;
    }
    const ProbeRole& role = (*roles_)[firing.probe];
    if (role.edge == Edge::unwanted || (role.edge == Edge::raw_call && roles_->has_syscalls()) ||
        is_idling(role, firing)) {
      return;
    }
    if (!sink_.observe(firing)) {
      return;
    }
    now_ = trace_.info().has_timestamps ? now_ : result_.firings;
    ++result_.firings;
    if (!first_event_ && firing.name->provider != "snapshot") {
      first_event_ = now_;
    }
    if (role.point->family == SliceFamily::flow) {
      add_flow_event(role, firing);
    } else if (role.edge == Edge::opens) {
      open(role, firing);
    } else if (role.edge == Edge::closes && role.interval->has_opener) {
      close(role, firing);
    } else {
      add_point(*role.point, SliceShape::point, firing);
    }
  }

  SlicedTrace finish() {
    now_ = std::max(now_, since_origin(watermark_));
    for (OpenInThread& thread : threads_) {
      abandon_all(thread);
    }
    result_.first_event = first_event_.value_or(0);
    for (const OpenSlice& slice : by_value_ | std::views::values) {
      abandon(slice, {.is_async = true});
    }
    tell_of_shortfalls();
    result_.length = now_;
    return result_;
  }

 private:
  struct Manner {
    bool is_async = false;
    bool is_crossed = false;
  };
  using ValueKey = std::pair<std::uint32_t, std::string>;

  Time since_origin(Time time) const { return time - std::min(time, result_.origin); }

  static bool is_idling(const ProbeRole& role, const RawFiring& firing) {
    return firing.thread.tid == 0 && role.interval != nullptr &&
           role.interval->family == SliceFamily::running;
  }

  OpenInThread& open_in(const ThreadIdentity& thread) {
    threads_.resize(std::max<std::size_t>(threads_.size(), thread.slot + 1));
    return threads_[thread.slot];
  }

  // What the two ends share, if it is not their thread.
  std::optional<ValueKey> value_key(const SliceKind& kind, const RawFiring& firing) {
    const FiringValue* value = nullptr;
    if (kind.family == SliceFamily::async_span) {
      value = firing.find("args[0]->serial");
    } else if (kind.family == SliceFamily::io) {
      value = firing.find("args[0]->b_addr");
    } else if (kind.family == SliceFamily::pair && !kind.lacks_pair_field) {
      value = firing.find(request_.pair_field);
      has_seen_pair_field_ |= value != nullptr;
    }
    if (value == nullptr) {
      return std::nullopt;
    }
    return ValueKey(kind.id, std::visit([](auto held) { return fmt::to_string(held); }, *value));
  }

  void open(const ProbeRole& role, const RawFiring& firing) {
    OpenSlice slice = {role.interval, role.point, now_, firing.thread, cpu_of(firing), {}};
    slice.opening = spare_ ? std::move(spare_) : std::make_unique<KeptFiring>();
    slice.opening->assign(firing);
    slice.span = serial_of(firing);
    if (std::optional<ValueKey> key = value_key(*slice.kind, firing)) {
      relate(slice, firing);
      open_by_value(std::move(*key), std::move(slice));
    } else if (slice.kind->family == SliceFamily::running) {
      OpenInThread& thread = open_in(firing.thread);
      stop_running(thread);
      thread.running = std::move(slice);
    } else {
      push(open_in(firing.thread).stack, std::move(slice));
    }
  }

  // An asynchronous span lies within its parent, or else within those that have its id.
  void relate(OpenSlice& slice, const RawFiring& firing) {
    if (slice.kind->family != SliceFamily::async_span) {
      return;
    }
    slice.parent = integer_of(firing, "args[0]->parent");
    const std::string_view id = firing.text("args[0]->id");
    if (slice.parent && firing.find("args[0]->duration") != nullptr) {
      slice.is_in_parentage = true;
      parentage_.open(slice.span, *slice.parent, now_);
    } else if (!slice.parent && !id.empty()) {
      slice.place = nests_.open(slice.thread.slot, *slice.kind,
                                fmt::format("{} {}", slice.kind->category, id), now_);
    }
  }

  void push(std::vector<OpenSlice>& stack, OpenSlice slice) {
    if (slice.kind->family == SliceFamily::syscall) {
      unwind(stack, 0, SliceFamily::syscall);  // a thread is in one call at a time
    } else {
      slice.place = nests_.open(slice.thread.slot, *slice.kind, {}, now_);
    }
    if (stack.size() == max_depth) {
      const auto older = std::span(stack).first(max_depth / 2);
      for (const OpenSlice& oldest : older) {
        give_up(oldest, {.is_crossed = true});
      }
      stack.erase(stack.begin(), stack.begin() + std::ssize(older));
    }
    stack.push_back(std::move(slice));
  }

  void open_by_value(ValueKey key, OpenSlice slice) {
    if (by_value_.size() == max_open_by_value) {
      give_up_older_half();
    }
    by_value_.emplace(std::move(key), std::move(slice));
  }

  void give_up_older_half() {
    std::vector<decltype(by_value_)::iterator> open;
    for (auto entry = by_value_.begin(); entry != by_value_.end(); ++entry) {
      open.push_back(entry);
    }
    std::ranges::sort(open, {}, [](auto entry) { return entry->second.start; });
    for (const auto entry : std::span(open).first(open.size() / 2)) {
      give_up(entry->second, {.is_async = true});
      by_value_.erase(entry);
    }
  }

  void close(const ProbeRole& role, const RawFiring& firing) {
    const SliceKind& kind = *role.interval;
    bool was_open = false;
    if (const std::optional<ValueKey> key = value_key(kind, firing)) {
      was_open = close_by_value(*key, firing);
    } else if (kind.family != SliceFamily::running) {
      was_open = close_in_stack(open_in(firing.thread).stack, kind, firing);
    } else if (std::optional<OpenSlice>& running = open_in(firing.thread).running; running) {
      emit(*running, SliceShape::interval, {}, &firing);
      running.reset();
      was_open = true;
    }
    if (!was_open && is_first_return(kind, firing)) {
      add_point(*role.point, SliceShape::point, firing);
    } else if (!was_open) {
      add_point(kind, SliceShape::unopened, firing);
    }
  }

  // Of several with one value, the latest.
  bool close_by_value(const ValueKey& key, const RawFiring& firing) {
    const auto [first, end] = by_value_.equal_range(key);
    if (first == end) {
      return false;
    }
    const auto latest = std::prev(end);
    emit(latest->second, SliceShape::interval, {.is_async = true}, &firing);
    by_value_.erase(latest);
    return true;
  }

  bool close_in_stack(std::vector<OpenSlice>& stack, const SliceKind& kind,
                      const RawFiring& firing) {
    const auto found = std::ranges::find(stack.rbegin(), stack.rend(), &kind, &OpenSlice::kind);
    if (found == stack.rend()) {
      return false;
    }
    const std::size_t depth = stack.rend() - found - 1;
    if (nests_strictly(kind.family)) {
      unwind(stack, depth + 1, kind.family);
    }
    emit(stack[depth], SliceShape::interval, {.is_crossed = depth + 1 < stack.size()}, &firing);
    spare_ = std::move(stack[depth].opening);
    stack.erase(stack.begin() + static_cast<std::ptrdiff_t>(depth));
    return true;
  }

  void unwind(std::vector<OpenSlice>& stack, std::size_t floor, SliceFamily family) {
    for (std::size_t depth = stack.size(); depth-- > floor;) {
      if (stack[depth].kind->family == family) {
        abandon(stack[depth], {.is_crossed = depth + 1 < stack.size()});
        stack.erase(stack.begin() + static_cast<std::ptrdiff_t>(depth));
      }
    }
  }

  void stop_running(OpenInThread& thread) {
    if (thread.running) {
      abandon(*thread.running, {});
      thread.running.reset();
    }
  }

  void abandon_all(OpenInThread& thread) {
    for (; !thread.stack.empty(); thread.stack.pop_back()) {
      abandon(thread.stack.back(), {});
    }
    stop_running(thread);
  }

  void give_up(const OpenSlice& slice, Manner manner) {
    given_up_ += slice.kind->has_closer ? 1 : 0;
    abandon(slice, manner);
  }

  // Only now is it known whether the trace has the other end at all: a stream adds probes late.
  void abandon(const OpenSlice& slice, Manner manner) {
    if (slice.kind->has_closer) {
      emit(slice, SliceShape::unfinished, manner, nullptr);
      return;
    }
    end_share(slice, false);
    sink_.add({.kind = slice.point,
               .start = slice.start,
               .end = slice.start,
               .thread = slice.thread,
               .cpu = slice.cpu,
               .opening = &slice.opening->firing()});
  }

  TimeShare end_share(const OpenSlice& slice, bool has_end) {
    if (slice.place) {
      return nests_.close(*slice.place, now_, has_end);
    }
    const Time duration = now_ - slice.start;
    return {duration,
            slice.is_in_parentage ? parentage_.close(slice.span, *slice.parent, now_) : duration,
            duration};
  }

  void emit(const OpenSlice& slice, SliceShape shape, Manner manner, const RawFiring* closing) {
    sink_.add({slice.kind, shape, slice.start, now_, slice.thread, slice.cpu, manner.is_async,
               manner.is_crossed, &slice.opening->firing(), closing, slice.span, slice.parent,
               end_share(slice, shape == SliceShape::interval)});
  }

  void add_point(const SliceKind& kind, SliceShape shape, const RawFiring& firing) {
    sink_.add({&kind,
               shape,
               now_,
               now_,
               firing.thread,
               cpu_of(firing),
               false,
               false,
               {},
               &firing,
               serial_of(firing)});
  }

  void add_flow_event(const ProbeRole& role, const RawFiring& firing) {
    const std::int64_t span = integer_of(firing, "args[0]->span").value_or(0);
    const bool is_within =
        std::ranges::count(open_in(firing.thread).stack, span, &OpenSlice::span) > 0;
    sink_.add({role.point, role.edge, now_, firing.thread, serial_of(firing), span, is_within},
              firing);
  }

  void tell_of_shortfalls() const {
    if (given_up_ > 0) {
      trace_.messenger()(
          Severity::warning,
          fmt::format("too many intervals were open at once, so the oldest {} count as unfinished",
                      given_up_));
    }
    if (!request_.pair_field.empty() && !has_seen_pair_field_) {
      trace_.messenger()(
          Severity::warning,
          fmt::format("no pair has `{}` at both ends, so pairs are matched by thread",
                      request_.pair_field));
    }
  }

  Trace& trace_;
  const SliceRequest& request_;
  SliceSink& sink_;
  // Made once the trace has been started.
  std::optional<ProbeRoles> roles_;
  // By slot.
  std::vector<OpenInThread> threads_;
  std::multimap<ValueKey, OpenSlice> by_value_;
  Nests nests_;
  Parentage parentage_;
  std::unique_ptr<KeptFiring> spare_;
  std::optional<Time> first_event_;
  Time now_ = 0;
  Time watermark_ = 0;
  std::uint64_t given_up_ = 0;
  bool has_seen_pair_field_ = false;
  SlicedTrace result_;
};

}  // namespace

SlicedTrace read_slices(Trace& trace, const SliceRequest& request, SliceSink& sink) {
  Pairer pairer(trace, request, sink);
  const auto has_calls = [&](const ProbeName& pattern) {
    return std::ranges::any_of(Enabling{pattern}.matches_in(trace.catalogue()), [&](ProbeId probe) {
      return trace.catalogue()[probe].name.provider == "syscall";
    });
  };
  read_firings(
      trace, request.patterns,
      {.firing = [&](const RawFiring& firing) { pairer.take(firing); },
       .before_batch = [&](const Batch& batch) { pairer.begin_batch(batch); },
       .leaves_out = std::ranges::any_of(request.patterns, has_calls) ? is_raw_call : nullptr});
  const SlicedTrace result = pairer.finish();
  trace.finish();
  return result;
}

}  // namespace dtq
