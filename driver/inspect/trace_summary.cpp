#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "driver/inspect/inspect.h"
#include "runtime/base/output/output_file.h"
#include "runtime/base/output/time_text.h"
#include "runtime/base/output/visible_text.h"

namespace dtq {
namespace {

struct Process {
  // The last name of its main thread, or else of any.
  std::string name;
  bool has_main_thread = false;
  std::set<std::int32_t> threads;
  std::uint64_t firings = 0;
};

struct Census {
  std::optional<Time> start;
  Time end = 0;
  std::map<std::int32_t, Process> processes;
  std::map<ProbeId, std::uint64_t> firings;
  std::uint64_t all_firings = 0;

  void add(const Batch& batch, const StringPool& strings) {
    start = batch.origin;
    end = std::max(batch.watermark, start.value_or(0));
    for (const Row& row : batch.rows()) {
      if (row.probe != thread_gone_probe) {
        ++firings[row.probe];
        ++all_firings;
        add_firing(row.thread, strings);
      }
    }
  }

  void add_firing(const ThreadIdentity& thread, const StringPool& strings) {
    Process& process = processes[thread.pid];
    ++process.firings;
    process.threads.insert(thread.tid);
    process.has_main_thread |= thread.tid == thread.pid;
    if (thread.tid == thread.pid || !process.has_main_thread) {
      process.name = strings[thread.execname];
    }
  }
};

void append_fact(std::string& out, std::string_view label, std::string_view text) {
  append(out, "{:<14}{}\n", label, visible(text));
}

void append_facts(std::string& out, const TraceInfo& info, const Census& census) {
  append_fact(out, "Format",
              info.format + (info.recorded_from.empty() ? "" : " (" + info.recorded_from + ")"));
  if (!info.architecture.empty()) {
    append_fact(out, "Architecture", info.architecture);
  }
  if (!info.has_timestamps || !census.start) {
    append_fact(out, "Time span", info.has_timestamps ? "none" : "no timestamps");
  } else {
    append_fact(out, "Time span",
                fmt::format("{} s, from @{} to @{}", seconds_text(census.end - *census.start),
                            seconds_text(*census.start), seconds_text(census.end)));
    if (info.wall_clock_offset) {
      append_fact(out, "Began",
                  date_text(*census.start + static_cast<Time>(*info.wall_clock_offset)));
    }
  }
  if (info.target_pid) {
    append_fact(out, "$target", std::to_string(*info.target_pid));
  }
}

void append_losses(std::string& out, const TraceReport& report) {
  const char* label = "Losses";
  for (const TraceReport::Entry& loss : report.losses()) {
    append_fact(out, std::exchange(label, ""), describe(loss));
  }
  for (const Notice& notice : report.notices()) {
    if (notice.bearing == Bearing::gap || notice.bearing == Bearing::gap_in_calls ||
        notice.bearing == Bearing::gap_in_switches) {
      append_fact(out, std::exchange(label, ""), describe(notice));
    }
  }
  if (*label != '\0') {
    append_fact(out, label, "none");
  }
}

void append_processes(std::string& out, const Census& census) {
  constexpr const char* row = "{:>10} {:>8} {:>10}  {}\n";
  append(out, "\nProcesses: {}\n", census.processes.size());
  append(out, row, "PID", "THREADS", "FIRINGS", "NAME");
  for (const auto& [pid, process] : census.processes) {
    append(out, row, pid, process.threads.size(), process.firings, visible(process.name));
  }
}

std::string field_list(const Signature& signature) {
  std::string list;
  for (const Field& field : signature.fields) {
    constexpr std::array type_names = {"", "", ":string", ":double"};
    list += ' ' + field.name + type_names[static_cast<std::size_t>(field.type)];
  }
  return list + (signature.has_memory ? " memory" : "");
}

void append_probes(std::string& out, const Catalogue& catalogue, const Census& census) {
  std::map<std::string, ProbeId> by_name;
  std::size_t width = 0;
  for (const auto& [probe, count] : census.firings) {
    width = std::max(
        width, by_name.emplace(visible(catalogue[probe].name.text()), probe).first->first.size());
  }
  width = std::min<std::size_t>(width, 48);
  constexpr const char* row = "{:>10}  {:<{}} {}";
  append(out, "\nProbes that fired: {}\n", by_name.size());
  append(out, row, "FIRINGS", "PROBE", width, " FIELDS\n");
  for (const auto& [name, probe] : by_name) {
    append(out, row, census.firings.at(probe), name, width,
           visible(field_list(*catalogue[probe].signature)));
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
}

}  // namespace

std::string summarise_trace(Trace& trace) {
  trace.discover_all();
  trace.start({.enablings = {{}}, .reads_ids = true, .reads_execname = true});
  Census census;
  trace.read([&](const Batch& batch) { census.add(batch, trace.strings()); });

  std::string out;
  append_facts(out, trace.info(), census);
  append_fact(out, "Firings", std::to_string(census.all_firings));
  append_losses(out, trace.report());
  if (trace.stop().is_raised()) {
    append_fact(out, "Stopped", "this is only of the events read so far");
  }
  append_processes(out, census);
  append_probes(out, trace.catalogue(), census);
  return out;
}

}  // namespace dtq
