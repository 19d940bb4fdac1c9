#include "runtime/trace/formats/perfetto/perfetto_format.h"

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/probe.h"
#include "runtime/base/error.h"
#include "runtime/base/input/input.h"
#include "runtime/trace/formats/perfetto/clocks.h"
#include "runtime/trace/formats/perfetto/ftrace_bundles.h"
#include "runtime/trace/formats/perfetto/message.h"
#include "runtime/trace/formats/perfetto/omissions.h"
#include "runtime/trace/formats/perfetto/packet.h"
#include "runtime/trace/formats/perfetto/pass.h"
#include "runtime/trace/formats/perfetto/samples.h"
#include "runtime/trace/formats/perfetto/sequence.h"
#include "runtime/trace/formats/perfetto/tasks.h"
#include "runtime/trace/formats/perfetto/track_events.h"
#include "runtime/trace/formats/perfetto/tracks.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/formats/trace_events/span_writer.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/trace_report.h"

// Perfetto's protobuf. What explains an event can come long after it: its track, its thread's name,
// the tie of its clock. So the file is read first for those and for the kinds of the kernel's
// events, then for the kinds of its track events if it has any, and last for the events themselves.
namespace dtq::perfetto {
namespace {

constexpr auto advice = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"span", "record the data source `track_event`, or `atrace_categories` in `ftrace_config`"},
    {"flow", "only track events have flows"},
    {"syscall", "add `raw_syscalls/sys_enter` and `raw_syscalls/sys_exit` to `ftrace_events`"},
    {"sched", "add `sched/sched_switch` and `sched/sched_waking` to `ftrace_events`"},
    {"proc",
     "add `task/*`, `sched/sched_process_exec` and `sched/sched_process_exit` to `ftrace_events`"},
    {"io", "add `block/block_rq_issue` and `block/block_rq_complete` to `ftrace_events`"},
    {"intr", "add `irq/*` to `ftrace_events`"},
    {"event", "only events that occur in it have probes"},
    {"profile", "record the data source `linux.perf`"},
    {"stack", "only samples have stacks; record the data source `linux.perf`"},
    {"ustack", "only samples have stacks; record the data source `linux.perf`"},
    {"vtimestamp", "add `sched/sched_switch` to `ftrace_events`"},
    {"walltimestamp", "it has no snapshot of the calendar's clock"},
});

class PerfettoReader final : public Reader, public EventDecoder {
 public:
  PerfettoReader(Input input, const SourceContext& context)
      : EventDecoder(&input_),
        report_(context.report),
        input_(std::move(input)),
        tracks_(contents, tasks_),
        bundles_(contents, clocks_),
        samples_(contents, clocks_),
        track_events_(tracks_, clocks_, table_),
        writer_(contents, table_, context) {
    contents.name = input_.name();
    contents.info = {.format = "Perfetto trace", .has_timestamps = true};
    contents.advice = perfetto::advice;
    input_.mark();
    survey_descriptions();
    if (contents.has_unpaired_spans) {
      survey_track_events(omissions_);
    }
    if (contents.has_bare_tids) {
      tracks_.mark_tasks();
    }
    if (const std::optional<std::int64_t> offset = clocks_.calendar_offset()) {
      contents.info.wall_clock_offset = offset;
    }
    omissions_.report_losses(input_.name(), report_);
  }

  EventDecoder& decoder() override { return *this; }

  bool discover(const ProbeName& pattern) override {
    writer_.discover(pattern);
    if (const std::optional<Notice> unread = omissions_.unread();
        unread && pattern == ProbeName()) {
      contents.notice(report_, *unread);
    }
    return false;
  }

  void discover_field(std::string_view path) override {
    writer_.discover_field(path, [&] {
      Omissions counted_already;
      survey_track_events(counted_already);
    });
  }

  void start(const CapturePlan& plan) override {
    table_.want_only(writer_.start(plan));
    begin_pass(report_);
    input_.unmark();
  }

  ReadStatus decode(EventBlock& events, std::uint64_t until) override {
    const auto add = [&](const Packet& packet, Sequence& sequence) {
      add_events(packet, sequence, events);
    };
    do {
      if (!pass_->read_packet(add)) {
        end_events(events);
        return ReadStatus::ended;
      }
    } while (input_.offset() < until);
    return ReadStatus::ready;
  }

 private:
  // Damage to events is told by the last pass, and other damage by the first.
  void begin_pass(TraceReport& of_events) {
    input_.rewind();
    pass_.emplace(input_, end_, clocks_, Pass::Reports{of_events, told_already_});
  }

  void survey_descriptions() {
    Pass pass(input_, end_, clocks_, {told_already_, report_});
    const auto survey = [&](const Packet& packet, Sequence& sequence) {
      describe(packet, sequence.state(), pass.omissions());
    };
    if (!pass.read_packet(survey) && !input_.was_stopped()) {
      throw Error("cannot read " + input_.name() +
                  ": no packet of a Perfetto trace is whole in it");
    }
    while (pass.read_packet(survey)) {
    }
    omissions_ = pass.omissions();
    end_ = input_.offset();
    clocks_.settle();
    samples_.end_survey();
  }

  void describe(const Packet& packet, const SequenceState& state, Omissions& omissions) {
    using enum PacketKind;
    switch (packet.kind) {
      case track_event:
        contents.has_unpaired_spans = true;
        return;
      case ftrace_events:
        return bundles_.survey(packet.data, state, omissions);
      case perf_sample:
        return samples_.survey_perf(packet.data, state, omissions);
      case streaming_profile:
        return samples_.survey_streamed();
      case module_symbols:
        return samples_.add_symbols(packet.data);
      case clock_snapshot:
        return clocks_.add_snapshot(packet.data);
      case track_descriptor:
        return tracks_.describe(packet.data);
      case process_tree:
        return tasks_.add_tree(packet.data);
      case process_descriptor:
        tasks_.add_process(packet.data);
        return;
      case thread_descriptor:
        tasks_.add_thread(packet.data);
        return;
      case system_info:
        return take_system_info(Message(packet.data));
      case trace_stats:
        return omissions.take_trace_stats(packet.data);
      case ftrace_stats:
        return omissions.take_ftrace_stats(packet.sequence, packet.data);
      default:
        if (std::string name = name_of(packet.kind); !name.empty()) {
          omissions.add_unread(std::move(name));
        }
    }
  }

  void take_system_info(const Message& info) {
    enum : std::uint8_t { utsname = 1, machine = 4 };
    contents.info.architecture = info.child(utsname)[machine].bytes;
  }

  void survey_track_events(Omissions& omissions) {
    const auto survey = [&](const Packet& packet, Sequence& sequence) {
      if (packet.kind != PacketKind::track_event) {
        return;
      }
      const std::optional<trace_events::Step> step = track_events_.read(packet.data, sequence);
      if (!step) {
        return omissions.add_unread("track_event of another type or phase");
      }
      writer_.survey(*step, pass_->place());
      if (std::cmp_greater_equal(step->time, records::earliest_calendar_time) &&
          !contents.info.wall_clock_offset) {
        contents.info.wall_clock_offset = 0;
      }
    };
    begin_pass(told_already_);
    while (pass_->read_packet(survey)) {
    }
    writer_.end_survey();
  }

  void add_events(const Packet& packet, Sequence& sequence, EventBlock& events) {
    if (packet.kind == PacketKind::ftrace_events) {
      bundles_.decode(packet.data, sequence.state(), events);
    } else if (packet.kind == PacketKind::perf_sample) {
      samples_.decode_perf(packet.data, sequence, events);
    } else if (packet.kind == PacketKind::streaming_profile) {
      samples_.decode_streamed(packet.data, sequence.state(), events);
    } else if (packet.kind == PacketKind::track_event) {
      if (const auto step = track_events_.read(packet.data, sequence)) {
        writer_.add(*step, pass_->place(), events);
      }
    }
  }

  // The tasks are told last, so that the names in the kernel's own events come first.
  void end_events(EventBlock& events) {
    if (contents.has_bare_tids) {
      tasks_.add_events(events);
    }
    if (clocks_.has_mixed_clocks()) {
      contents.notice(report_, Notice::gap("clocks-untied",
                                           "it has times by clocks that no snapshot ties together, "
                                           "so their events may be out of order"));
    }
    if (track_events_.has_lacked_names()) {
      contents.notice(report_, Notice::gap("interned-names-missing",
                                           "it lacks the interned names of some events, which are "
                                           "called <unknown>"));
    }
  }

  TraceReport& report_;
  TraceReport told_already_;
  Input input_;
  // Where the first pass ended. What a program has added to the file since is left out.
  std::uint64_t end_ = std::numeric_limits<std::uint64_t>::max();
  std::optional<Pass> pass_;
  Omissions omissions_;
  Clocks clocks_;
  Tasks tasks_;
  Tracks tracks_;
  FtraceBundles bundles_;
  Samples samples_;
  records::FieldTable table_;
  TrackEvents track_events_;
  trace_events::SpanWriter writer_;
};

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  return std::make_unique<PerfettoReader>(std::move(input), context);
}

}  // namespace
}  // namespace dtq::perfetto

namespace dtq {

Format perfetto_format() {
  return {"Perfetto", perfetto::begins_with_packets, perfetto::open};
}

}  // namespace dtq
