// The format's times are microseconds, which readers hold as doubles. Times since 1970 would lose
// their nanoseconds there, and slices their nesting, so the first event is at 0.
#include <map>
#include <set>

#include "driver/slices/slices.h"

namespace dtq {
namespace {

// The format knows only threads, so each CPU is one, in a process whose id no real one has.
constexpr std::int32_t cpus_pid = 999'000'000;

// The fields of `firing`, if there is one, as members of an object without its braces.
void write_members(std::string& out, const RawFiring* firing) {
  out.clear();
  if (firing == nullptr) {
    return;
  }
  Json json(out);
  json.begin();
  visit_slice_fields(*firing, [&](std::string_view name, const FiringValue& value) {
    add_field(json, name.substr(name.starts_with("args->") ? 6 : 0), value);
  });
  out.erase(0, 1);
}

class ChromeWriter final : public SliceSink {
 public:
  ChromeWriter(const Trace& trace, const StringPool& strings, OutputFile& output)
      : has_timestamps_(trace.info().has_timestamps), strings_(strings), output_(output) {}

  bool observe(const RawFiring& firing) override {
    const ThreadIdentity& thread = firing.thread;
    names_.resize(std::max<std::size_t>(names_.size(), thread.slot + 1));
    NamedThread& known = names_[thread.slot];
    const std::string_view name = thread_name(firing);
    if (known.pid == thread.pid && known.tid == thread.tid && known.name == name) {
      return true;
    }
    known = {thread.pid, thread.tid, std::string(name)};
    write_name("thread_name", thread.pid, thread.tid, name);
    if (named_processes_.insert(thread.pid).second || thread.pid == thread.tid) {
      write_name("process_name", thread.pid, thread.tid, firing.execname);
    }
    return true;
  }

  void add(const Slice& slice) override {
    if (slice.shape == SliceShape::point || slice.shape == SliceShape::unopened) {
      write_point(slice);
    } else if (slice.kind->family == SliceFamily::running && slice.cpu) {
      write_running(slice);
    } else if (slice.is_async || slice.is_crossed || slice.kind->family == SliceFamily::running) {
      write_async(slice);
    } else {
      begin_event("X", slice, slice.start);
      write_time("dur", slice.end - slice.start);
      end_event(slice);
    }
    output_.flush_if_large();
  }

  // The format tells a flow by its category and name too, so all its events get those of the first.
  // An end that lacks "bp" is bound to the next slice.
  void add(const FlowEvent& event, const RawFiring& firing) override {
    const SliceKind* kind = flow_kinds_.try_emplace(event.flow, event.kind).first->second;
    if (flow_kinds_.size() > most_flows_held) {
      flow_kinds_.erase(flow_kinds_.begin());
    }
    const bool is_end = event.edge == ProbeRole::Edge::closes;
    const char* otherwise = event.edge == ProbeRole::Edge::opens ? "s" : "t";
    const Slice point = {
        .kind = kind, .thread = event.thread, .cpu = {}, .opening = {}, .closing = &firing};
    begin_event(is_end ? "f" : otherwise, point, event.time);
    json_->add(
        {{"id", event.flow}, {"bp", "e", is_end && (event.is_within_span || event.span == 0)}});
    end_event(point);
    output_.flush_if_large();
  }

 private:
  struct NamedThread {
    std::optional<std::int32_t> pid;
    std::int32_t tid = 0;
    std::string name;
  };

  void write_point(const Slice& slice) {
    const bool is_counter = slice.kind->family == SliceFamily::counter;
    begin_event(is_counter ? "C" : "i", slice, slice.start);
    json_->add({{"s", "t", !is_counter}});
    end_event(slice);
  }

  void write_running(const Slice& slice) {
    const std::int32_t tid = cpus_pid + 1 + *slice.cpu;
    if (named_processes_.insert(cpus_pid).second) {
      write_name("process_name", cpus_pid, tid, "CPUs");
    }
    if (named_cpus_.insert(tid).second) {
      write_name("thread_name", cpus_pid, tid, fmt::format("CPU {}", *slice.cpu));
    }
    begin_object("X", cpus_pid, tid,
                 fmt::format("{} {}", strings_[slice.thread.execname], slice.thread.tid));
    json_->add({{"cat", "sched"}});
    write_time("ts", slice.start);
    write_time("dur", slice.end - slice.start);
    end_event(slice);
  }

  // Readers drop an `X` event that crosses another of its thread.
  void write_async(const Slice& slice) {
    const std::string id = fmt::format("{:#x}", ++last_id_);
    begin_event("b", slice, slice.start);
    json_->add({{"id", id}});
    end_event(slice);
    begin_event("e", slice, slice.end);
    json_->add({{"id", id}});
    json_->end();
  }

  void write_name(std::string_view what, std::int32_t pid, std::int32_t tid,
                  std::string_view name) {
    begin_object("M", pid, tid, what);
    json_->add({{"args", [&] { json_->object({{"name", name}}); }}});
    json_->end();
  }

  // Each has a line to itself.
  void begin_object(const char* phase, std::int32_t pid, std::int32_t tid, std::string_view name) {
    output_.text() += json_ ? ",\n" : "\n";
    json_.emplace(output_.text());
    json_->begin({{"ph", phase}, {"pid", pid}, {"tid", tid}, {"name", name}});
  }

  void begin_event(const char* phase, const Slice& slice, Time time) {
    begin_object(phase, slice.thread.pid, slice.thread.tid, slice.kind->name);
    json_->add({{"cat", slice.kind->category}});
    write_time("ts", time);
  }

  void write_time(std::string_view name, Time time) {
    json_->add({{name, Json::Raw{has_timestamps_ ? fmt::format("{}.{:03}", time / 1000, time % 1000)
                                                 : fmt::to_string(time)}}});
  }

  void end_event(const Slice& slice) {
    write_members(opening_, slice.opening);
    write_members(closing_, slice.closing);
    json_->add({{"args", [&] { write_arguments(slice); }}});
    json_->end();
  }

  void write_arguments(const Slice& slice) {
    json_->begin();
    json_->splice(opening_);
    if (slice.shape != SliceShape::interval) {
      json_->splice(closing_);
    } else if (!closing_.empty() && closing_ != opening_) {
      json_->add({{"at end", Json::Raw{'{' + closing_ + '}'}}});
    }
    json_->add({{"unfinished", true, slice.shape == SliceShape::unfinished},
                {"unopened", true, slice.shape == SliceShape::unopened}});
    json_->end();
  }

  bool has_timestamps_;
  const StringPool& strings_;
  OutputFile& output_;
  // Of the latest event.
  std::optional<Json> json_;
  // By slot.
  std::vector<NamedThread> names_;
  std::set<std::int32_t> named_processes_;
  std::set<std::int32_t> named_cpus_;
  // By serial.
  std::map<std::int64_t, const SliceKind*> flow_kinds_;
  std::uint64_t last_id_ = 0;
  std::string opening_;
  std::string closing_;
};

void append_trailer(std::string& out, const Trace& trace, const SlicedTrace& sliced) {
  out += "\n],\n\"displayTimeUnit\":\"ns\",";
  if (const std::optional<std::int64_t> offset = trace.info().wall_clock_offset) {
    append(out, R"("baseTimeNanoseconds":{},)", sliced.origin + static_cast<Time>(*offset));
  }
  out += R"("otherData":)";
  Json json(out);
  const auto losses =
      json.each(trace.report().losses(), [&](const auto& loss) { json.write(describe(loss)); });
  json.object({{"origin", fmt::to_string(sliced.origin)}, {"losses", losses}});
  out += "}\n";
}

}  // namespace

void export_chrome_json(Trace& trace, const SliceRequest& request, OutputFile& output) {
  if (!trace.info().has_timestamps) {
    trace.messenger()(Severity::note,
                      "the trace has no timestamps, so its events are put a microsecond apart");
  }
  output.text() += R"({"traceEvents":[)";
  ChromeWriter writer(trace, trace.strings(), output);
  const SlicedTrace sliced = read_slices(trace, request, writer);
  append_trailer(output.text(), trace, sliced);
  output.flush();
}

}  // namespace dtq
