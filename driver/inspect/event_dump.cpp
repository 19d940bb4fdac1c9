#include "driver/inspect/firings.h"
#include "driver/inspect/inspect.h"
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
  Json json(out);
  json.begin({{"timestamp", firing.time, trace.info().has_timestamps},
              {"probe", firing.name->text()},
              {"pid", firing.thread.pid},
              {"tid", firing.thread.tid},
              {"execname", Json::Bytes{firing.execname}}});
  for (const auto& [name, value] : firing.fields) {
    add_field(json, name, value);
  }
  const auto memory = json.each(firing.memory, [&](const auto& copy) {
    const auto& [region, bytes] = copy;
    json.object(
        {{"address", region.address}, {"cut", region.is_cut}, {"bytes", Json::Bytes{bytes}}});
  });
  json.add({{"memory", memory, !firing.memory.empty()}});
  json.end_line();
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
