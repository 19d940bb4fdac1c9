#include "driver/inspect/event_dump.h"

#include "driver/inspect/firings.h"
#include "runtime/base/output/json_text.h"
#include "runtime/base/output/time_text.h"
#include "runtime/base/output/visible_text.h"

namespace dtq {
namespace {

void append_text_line(std::string& out, const Trace& trace, const RawFiring& firing) {
  out += trace.info().has_timestamps ? seconds_text(firing.time) + ' ' : "";
  append(out, "{} {}/{} {}", visible(firing.execname), firing.thread.pid, firing.thread.tid,
         visible(firing.name->text()));
  for (const auto& [name, value] : firing.fields) {
    append(out, " {}=", visible(name));
    append_value_text(out, name, value);
  }
  for (const auto& [region, bytes] : firing.memory) {
    append(out, " *{:#x}=", region.address);
    append_value_text(out, "", without_terminator(bytes));
    out += region.is_cut ? "..." : "";
  }
  out += '\n';
}

void append_json_line(std::string& out, const Trace& trace, const RawFiring& firing) {
  out += trace.info().has_timestamps ? fmt::format(R"({{"timestamp":{},"probe":)", firing.time)
                                     : R"({"probe":)";
  append_json_name(out, firing.name->text());
  append(out, R"(,"pid":{},"tid":{},"execname":)", firing.thread.pid, firing.thread.tid);
  append_json_text(out, firing.execname);
  for (const auto& [name, value] : firing.fields) {
    out += ',';
    append_json_name(out, name);
    out += ':';
    append_value_json(out, value);
  }
  for (const char* lead = R"(,"memory":[)"; const auto& [region, bytes] : firing.memory) {
    append(out, R"({}{{"address":{},"cut":{},"bytes":)", std::exchange(lead, ","), region.address,
           region.is_cut);
    append_json_text(out, bytes);
    out += '}';
  }
  out += firing.memory.empty() ? "}\n" : "]}\n";
}

}  // namespace

void dump_events(Trace& trace, const std::vector<ProbeName>& patterns, DumpFormat format,
                 OutputFile& output) {
  const auto append_line = format == DumpFormat::json ? append_json_line : append_text_line;
  const auto print = [&](const RawFiring& firing) {
    if (firing.probe != thread_gone_probe) {
      append_line(output.text(), trace, firing);
    }
  };
  read_firings(trace, patterns, {.firing = print, .after_batch = [&] { output.flush(); }});
  trace.finish();
}

}  // namespace dtq
