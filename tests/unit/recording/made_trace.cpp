#include "made_trace.h"

#include <fmt/core.h>

#include <limits>

#include "driver/record/open_plan.h"
#include "driver/session/trace.h"

namespace dtq::test {
namespace {

class MadeSource final : public Source {
 public:
  MadeSource(const MadeTrace& trace, const SourceContext& context)
      : trace_(trace), context_(context) {}

  const TraceInfo& info() const override { return trace_.info; }
  std::string advice(std::string_view missing) const override {
    return missing == "uid" ? "make up a uid" : "";
  }
  void start(ProbeFilter& filter) override { filter_ = &filter; }

  bool read(Batch& batch) override {
    batch.origin = trace_.origin;
    for (; next_ < trace_.events.size() && !batch.is_full(); ++next_) {
      append(trace_.events[next_], batch);
      batch.watermark = trace_.events[next_].time;
    }
    if (next_ < trace_.events.size()) {
      return true;
    }
    batch.watermark = trace_.end;
    context_.report = trace_.report;
    return false;
  }

  Symbol find_symbol(const Row& /*row*/, AddressSpace space, std::uint64_t address) override {
    return {space == AddressSpace::user ? "app" : "vmlinux", fmt::format("f{}", address / 1000),
            16};
  }

 private:
  void append(const MadeEvent& event, Batch& batch) {
    const ThreadIdentity thread = {static_cast<std::uint32_t>(event.tid), event.pid, event.tid,
                                   context_.strings.pin(event.execname)};
    if (event.probe.provider.empty()) {
      batch.append(thread_gone_probe, event.time, thread);
      return;
    }
    Signature*& signature = signatures_[event.probe.text()];
    if (signature == nullptr) {
      signature = context_.catalogue.add_signature({.has_memory = true});
    }
    batch.append(context_.catalogue.add({event.probe, signature}), event.time, thread);
    for (const auto& [name, value] : event.fields) {
      const auto* text = std::get_if<std::string>(&value);
      const auto* real = std::get_if<MadeReal>(&value);
      if (!is_implicit_field(name) && signature->find(name) == nullptr) {
        const FieldType number = real != nullptr ? FieldType::real : FieldType::int64;
        signature->fields.push_back({name, text != nullptr ? FieldType::string : number});
      }
      if (text != nullptr) {
        batch.set_string(filter_->plan().string_column(name), *text);
      } else if (real != nullptr) {
        batch.set(filter_->plan().real_column(name), real->bits);
      } else if (const auto* number = std::get_if<Word>(&value)) {
        batch.set(filter_->plan().integer_column(name), *number);
      } else {
        batch.set_missing(filter_->plan().integer_column(name));
      }
    }
    for (const auto& [address, bytes, is_cut] : event.memory) {
      batch.add_memory(address, bytes, is_cut);
    }
  }

  const MadeTrace& trace_;
  SourceContext context_;
  ProbeFilter* filter_ = nullptr;
  std::map<std::string, Signature*> signatures_;
  std::size_t next_ = 0;
};

std::optional<Word> value_of(const Batch& batch, std::size_t row, Column column) {
  for (const ExtraValue& extra : batch.extras(row)) {
    if (extra.column.index() == column.index()) {
      return extra.value;
    }
  }
  if (column.is_extra() || (batch.rows()[row].missing & column.mask()) != 0) {
    return std::nullopt;
  }
  return batch.values(row)[column.index()];
}

MadeEvent event_of(Trace& trace, const Batch& batch, std::size_t index) {
  const Row& row = batch.rows()[index];
  MadeEvent event = {{},
                     row.time,
                     row.thread.pid,
                     row.thread.tid,
                     std::string(trace.strings()[row.thread.execname])};
  if (row.probe == thread_gone_probe) {
    return event;
  }
  const CapturePlan& plan = trace.filter().plan();
  event.probe = trace.catalogue()[row.probe].name;
  for (std::size_t i = 0; i < plan.columns.size() && is_implicit_field(plan.columns[i].name); ++i) {
    if (const std::optional<Word> value = value_of(batch, index, Column(i)); !value) {
      event.fields[plan.columns[i].name] = {};
    } else if (*value != 0) {
      event.fields[plan.columns[i].name] = *value;
    }
  }
  for (const Field& field : trace.catalogue()[row.probe].signature->fields) {
    const bool is_string = field.type == FieldType::string;
    const std::optional<Word> value = value_of(batch, index, plan.column(field));
    if (value && is_string) {
      event.fields[field.name] = std::string(batch.text(*value));
    } else if (value && field.type == FieldType::real) {
      event.fields[field.name] = MadeReal{*value};
    } else if (value) {
      event.fields[field.name] = *value;
    }
  }
  for (const Region& region : batch.regions(index)) {
    event.memory.emplace_back(region.address, batch.bytes(region), region.is_cut);
  }
  return event;
}

}  // namespace

void record_trace(const MadeTrace& trace, const std::string& path, int compression) {
  Catalogue catalogue;
  StringPool strings;
  TraceReport report;
  const StopRequest stop;
  const SourceContext context = {catalogue, strings, report, stop};
  const CapturePlan plan = make_open_plan(catalogue, {{}});
  ProbeFilter filter(catalogue, plan);
  const std::unique_ptr<Recorder> recorder =
      make_recorder(std::make_unique<MadeSource>(trace, context),
                    {.path = path, .may_overwrite = true, .compression = compression}, context);
  recorder->start(filter);
  Batch batch(plan);
  while (recorder->read(batch)) {
    batch.clear();
  }
  recorder->finish();
}

MadeTrace replay_trace(const std::string& path) {
  const StopRequest stop;
  Trace trace({{path}}, stop, [](Severity, std::string_view) {});
  MadeTrace made = {.events = {}, .info = trace.info()};
  trace.start(make_open_plan(trace.catalogue(), {{}}));
  const Column user_pc = trace.filter().plan().argument_column(1);
  trace.read([&](const Batch& batch) {
    for (std::size_t row = 0; row < batch.size(); ++row) {
      if (made.events.emplace_back(event_of(trace, batch, row)).probe.provider == "profile") {
        const auto address = static_cast<std::uint64_t>(batch.values(row)[user_pc.index()]);
        made.symbols.push_back(
            trace.source().find_symbol(batch.rows()[row], AddressSpace::user, address).text());
      }
    }
    made.origin = batch.origin.value_or(0);
    made.end = batch.watermark;
  });
  made.report = trace.report();
  return made;
}

MadeTrace version1_trace() {
  using namespace std::string_literals;
  const ProbeName open = {"syscall", "vmlinux", "openat", "entry"};
  const ProbeName seek = {"syscall", "vmlinux", "lseek", "entry"};
  const ProbeName sample = {"profile", "", "", "profile-997"};
  const ProbeName log = {"event", "app", "", "r\xc3\xa9sum\xc3\xa9"};
  MadeTrace trace = {
      .events =
          {{open,
            5'000'000,
            70,
            70,
            "sh",
            {{"arg0", -100}, {"arg1", 0x7000}, {"arg3", {}}, {"cpu", 1}},
            {{0x7000, "/etc/hosts\0"s, false}}},
           {open,
            5'000'000,
            70,
            70,
            "cat",
            {{"arg1", 0x9000}},
            {{0x9000, "/a/lo", true}, {0x10, "", false}}},
           {open, 5'003'000, 70, 70, "cat", {{"errno", 2}}},
           {sample, 6'000'000, 70, 71, "cat", {{"arg1", 4'016}, {"ustack", "app`f4\napp`main\n"}}},
           {log, 9'000'000'000, 80, 80, "", {{"args->text", "\xff\0x"s}}},
           {log,
            9'000'001'000,
            80,
            80,
            "",
            {{"args->least", std::numeric_limits<Word>::min()},
             {"args->most", std::numeric_limits<Word>::max()}}}},
      .info = {.format = "made trace",
               .has_timestamps = true,
               .wall_clock_offset = -1'000,
               .target_pid = 70,
               .architecture = "aarch64",
               .tracer = Tracer{60, 59, 1000, 100}},
      .origin = 4'000'000,
      .end = 9'500'000'000};
  for (Word i = 0; i < 60; ++i) {
    trace.events.push_back({seek,
                            9'100'000'000 + (static_cast<Time>(i) * 300'000),
                            70,
                            71,
                            "cat",
                            {{"arg0", 3 + (i % 2)},
                             {"arg1", 4096 * (i + 1)},
                             {"arg2", 1'000 << (i % 3)},
                             {"arg3", 1'000 << (i % 4)},
                             {"vtimestamp", i * 300'000}}});
  }
  trace.events.push_back({{}, 9'400'000'000, 70, 71, "cat"});
  trace.report.add_loss(Loss::events_lost, "made", "byte 9", "the buffer was full", 12);
  trace.report.add_notice(Notice::gap("made-up", "it is {}", "made up"));
  return trace;
}

}  // namespace dtq::test
