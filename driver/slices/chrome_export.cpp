// The format's times are microseconds, which readers hold as doubles. Times since 1970 would lose
// their nanoseconds there, and slices their nesting, so the first event is at 0.
#include "driver/slices/chrome_export.h"

#include <set>

#include "driver/slices/slice_fields.h"
#include "runtime/base/output/json_text.h"

namespace dtq {
namespace {

// The format knows only threads, so each CPU is one, in a process whose id no real one has.
constexpr std::int32_t cpus_pid = 999'000'000;

class ChromeWriter final : public SliceSink {
 public:
  ChromeWriter(const Trace& trace, const StringPool& strings, OutputFile& output)
      : has_timestamps_(trace.info().has_timestamps), strings_(strings), output_(output) {}

  void observe(const RawFiring& firing) override {
    const ThreadIdentity& thread = firing.thread;
    names_.resize(std::max<std::size_t>(names_.size(), thread.slot + 1));
    NamedThread& known = names_[thread.slot];
    const std::string_view name = thread_name(firing);
    if (known.pid == thread.pid && known.tid == thread.tid && known.name == name) {
      return;
    }
    known = {thread.pid, thread.tid, std::string(name)};
    write_name("thread_name", thread.pid, thread.tid, name);
    if (named_processes_.insert(thread.pid).second || thread.pid == thread.tid) {
      write_name("process_name", thread.pid, thread.tid, firing.execname);
    }
  }

  // Members of an object, each followed by a comma.
  void describe(std::string& out, const RawFiring& firing) const override {
    visit_slice_fields(firing, [&](std::string_view name, const FiringValue& value) {
      append_json_name(out, name.substr(name.starts_with("args->") ? 6 : 0));
      out += ':';
      append_value_json(out, value);
      out += ',';
    });
  }

  void add(const Slice& slice) override {
    if (slice.shape == SliceShape::point || slice.shape == SliceShape::unopened) {
      write_point(slice);
    } else if (slice.kind->family == SliceFamily::running && slice.cpu) {
      write_running(slice);
    } else if (slice.is_async || slice.is_crossed || slice.kind->family == SliceFamily::running) {
      write_async(slice);
    } else {
      begin_event('X', slice, slice.start);
      write_time("dur", slice.end - slice.start);
      end_event(slice);
    }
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
    begin_event(is_counter ? 'C' : 'i', slice, slice.start);
    output_.text() += is_counter ? "" : R"(,"s":"t")";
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
    begin_object('X', cpus_pid, tid,
                 fmt::format("{} {}", strings_[slice.thread.execname], slice.thread.tid));
    output_.text() += R"(,"cat":"sched")";
    write_time("ts", slice.start);
    write_time("dur", slice.end - slice.start);
    end_event(slice);
  }

  // Readers drop an `X` event that crosses another of its thread.
  void write_async(const Slice& slice) {
    ++last_id_;
    begin_event('b', slice, slice.start);
    append(output_.text(), R"(,"id":"{:#x}")", last_id_);
    end_event(slice);
    begin_event('e', slice, slice.end);
    append(output_.text(), R"(,"id":"{:#x}"}})", last_id_);
  }

  void write_name(std::string_view what, std::int32_t pid, std::int32_t tid,
                  std::string_view name) {
    begin_object('M', pid, tid, what);
    output_.text() += R"(,"args":{"name":)";
    append_json_name(output_.text(), name);
    output_.text() += "}}";
  }

  void begin_object(char phase, std::int32_t pid, std::int32_t tid, std::string_view name) {
    append(output_.text(), R"({}{{"ph":"{}","pid":{},"tid":{},"name":)",
           std::exchange(separator_, ",\n"), phase, pid, tid);
    append_json_name(output_.text(), name);
  }

  void begin_event(char phase, const Slice& slice, Time time) {
    begin_object(phase, slice.thread.pid, slice.thread.tid, slice.kind->name);
    output_.text() += R"(,"cat":)";
    append_json_name(output_.text(), slice.kind->category);
    write_time("ts", time);
  }

  void write_time(std::string_view name, Time time) {
    if (has_timestamps_) {
      append(output_.text(), R"(,"{}":{}.{:03})", name, time / 1000, time % 1000);
    } else {
      append(output_.text(), R"(,"{}":{})", name, time);
    }
  }

  void end_event(const Slice& slice) {
    std::string& out = output_.text();
    closing_.clear();
    if (slice.closing != nullptr) {
      describe(closing_, *slice.closing);
    }
    append(out, R"(,"args":{{{})", slice.opening);
    if (slice.shape != SliceShape::interval) {
      out += closing_;
    } else if (!closing_.empty() && closing_ != slice.opening) {
      closing_.pop_back();
      append(out, R"("at end":{{{}}},)", closing_);
    }
    out += slice.shape == SliceShape::unfinished ? R"("unfinished":true,)" : "";
    out += slice.shape == SliceShape::unopened ? R"("unopened":true,)" : "";
    out.resize(out.size() - (out.back() == ',' ? 1 : 0));
    out += "}}";
  }

  bool has_timestamps_;
  const StringPool& strings_;
  OutputFile& output_;
  const char* separator_ = "\n";
  // By slot.
  std::vector<NamedThread> names_;
  std::set<std::int32_t> named_processes_;
  std::set<std::int32_t> named_cpus_;
  std::uint64_t last_id_ = 0;
  std::string closing_;
};

void append_trailer(std::string& out, const Trace& trace, const SlicedTrace& sliced) {
  out += "\n],\n\"displayTimeUnit\":\"ns\",";
  if (const std::optional<std::int64_t> offset = trace.info().wall_clock_offset) {
    append(out, R"("baseTimeNanoseconds":{},)", sliced.origin + static_cast<Time>(*offset));
  }
  append(out, R"("otherData":{{"origin":"{}","losses":[)", sliced.origin);
  for (const char* lead = ""; const TraceReport::Entry& loss : trace.report().losses()) {
    out += std::exchange(lead, ",");
    append_json_name(out, describe(loss));
  }
  out += "]}}\n";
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
