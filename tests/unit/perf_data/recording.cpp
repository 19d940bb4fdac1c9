#include "recording.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "runtime/trace/pipeline/formats.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

constexpr std::int64_t header_size = 104;
constexpr std::int64_t attr_entry_size = sizeof(perf_event_attr) + 16;

std::int64_t size_of(const auto& container) {
  return static_cast<std::int64_t>(container.size());
}

std::string counted(std::string_view text) {
  const std::string bytes = padded(text, 64);
  return pack(static_cast<std::uint32_t>(bytes.size())) + bytes;
}

std::string field_line(const std::string& field) {
  std::istringstream parts(field);
  std::string line;
  for (const char* key : {"field", "offset", "size", "signed"}) {
    std::string value;
    std::getline(parts, value, ';');
    line += fmt::format("\t{}:{};", key, value);
  }
  return line + '\n';
}

}  // namespace

std::string words(std::initializer_list<std::int64_t> values) {
  std::string bytes;
  for (const std::int64_t value : values) {
    bytes += pack(value);
  }
  return bytes;
}

std::string padded(std::string_view text, std::size_t unit) {
  return std::string(text) + std::string(unit - (text.size() % unit), '\0');
}

std::string record(std::uint32_t type, std::string_view body, std::uint16_t misc) {
  return pack(type, misc, static_cast<std::uint16_t>(8 + body.size())) + std::string(body);
}

Recording::EventId Recording::add_event(std::string name, std::uint32_t type,
                                        std::uint64_t config) {
  perf_event_attr attr = {};
  attr.type = type;
  attr.size = sizeof attr;
  attr.config = config;
  attr.sample_period = 1;
  attr.inherit = 1;
  attr.sample_type = usual_parts;
  attr.sample_id_all = 1;
  attr.comm = attr.comm_exec = attr.task = events_.empty() ? 1 : 0;
  events_.push_back({std::move(name), attr});
  return first_id + size_of(events_) - 1;
}

Recording::EventId Recording::add_cpu_clock() {
  return add_event("cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
}

Recording::EventId Recording::add_tracepoint(const std::string& group, const std::string& name,
                                             const std::vector<std::string>& fields) {
  const std::size_t id = 20 + events_.size();
  std::string format = fmt::format("name: {}\nID: {}\nformat:\n{}{}\n", name, id,
                                   field_line("unsigned short common_type;0;2;0"),
                                   field_line("int common_pid;4;4;1"));
  for (const std::string& field : fields) {
    format += field_line(field);
  }
  formats_.emplace(group, format + "\nprint fmt: \"\"\n");
  const EventId event = add_event(group + ':' + name, PERF_TYPE_TRACEPOINT, id);
  attr(event).sample_type |= PERF_SAMPLE_RAW;
  return event;
}

Recording::EventId Recording::add_sys_enter() {
  return add_tracepoint("raw_syscalls", "sys_enter",
                        {"long id;8;8;1", "unsigned long args[6];16;48;0"});
}

Recording::EventId Recording::add_sys_exit() {
  return add_tracepoint("raw_syscalls", "sys_exit", {"long id;8;8;1", "long ret;16;8;1"});
}

void Recording::sample(EventId event, const Where& where, std::string_view tail,
                       std::uint16_t misc) {
  const Word ip = misc == PERF_RECORD_MISC_KERNEL ? kernel_ip : 0x4000;
  const bool has_time = (attr(event).sample_type & PERF_SAMPLE_TIME) != 0;
  const std::string head = pack(event, ip, where.pid, where.tid) +
                           (has_time ? pack(where.time) : "") + pack(where.cpu, 0);
  data += record(PERF_RECORD_SAMPLE, head + std::string(tail), misc);
}

void Recording::hit(EventId tracepoint, const Where& where, std::string_view payload) {
  std::string raw = pack(0, where.tid) + std::string(payload);
  raw.resize(((raw.size() + 4 + 7) / 8 * 8) - 4);
  sample(tracepoint, where, pack(static_cast<std::uint32_t>(raw.size())) + raw);
}

void Recording::kernel_record(std::uint32_t type, const Where& where, std::string_view body,
                              std::uint16_t misc) {
  const bool has_time = (attr(first_id).sample_type & PERF_SAMPLE_TIME) != 0;
  const std::string trailer = pack(where.pid, where.tid) + (has_time ? pack(where.time) : "") +
                              pack(where.cpu, 0, where.time == 0 ? 0 : first_id);
  data += record(type, std::string(body) + trailer, misc);
}

void Recording::comm(const Where& where, std::string_view name, std::uint16_t misc) {
  kernel_record(PERF_RECORD_COMM, where, pack(where.pid, where.tid) + padded(name), misc);
}

void Recording::fork(const Where& parent, std::int32_t pid, std::int32_t tid) {
  kernel_record(PERF_RECORD_FORK, parent, pack(pid, parent.pid, tid, parent.tid, parent.time));
}

void Recording::exit(const Where& where) {
  kernel_record(PERF_RECORD_EXIT, where, pack(where.pid, 1, where.tid, 1, where.time));
}

std::string Recording::tracing_data() const {
  std::string bytes = padded("\x17\x08\x44tracing0.6", 1) + pack('\0', '\x08', 4096);
  bytes += padded("header_page", 1) + words({0}) + padded("header_event", 1) + words({0});
  bytes += pack(0, static_cast<std::uint32_t>(formats_.size()));
  for (const auto& [group, format] : formats_) {
    bytes += padded(group, 1) + pack(1, size_of(format)) + format;
  }
  return bytes + words({0, 0});
}

std::map<int, std::string> Recording::features() const {
  std::map<int, std::string> all = other_features;
  all[6] = counted(machine);
  all[12] =
      pack(static_cast<std::uint32_t>(events_.size()), std::uint32_t{sizeof(perf_event_attr)});
  for (std::int64_t i = 0; i < size_of(events_); ++i) {
    all[12] += pack(events_[i].attr, 1) + counted(events_[i].name) + words({first_id + i});
  }
  return all;
}

std::size_t Recording::data_offset() const {
  return header_size + (events_.size() * (8 + attr_entry_size));
}

std::string Recording::file() const {
  std::string ids;
  std::string attrs;
  for (std::int64_t i = 0; i < size_of(events_); ++i) {
    attrs += pack(events_[i].attr) + words({header_size + size_of(ids), 8});
    ids += words({first_id + i});
  }
  std::map<int, std::string> sections = features();
  sections[1] = tracing_data();
  const auto start = static_cast<std::int64_t>(data_offset());
  std::int64_t bits = 0;
  std::string table;
  std::string contents;
  for (const auto& [bit, content] : sections) {
    bits |= std::int64_t{1} << bit;
    table += words(
        {start + size_of(data) + (16 * size_of(sections)) + size_of(contents), size_of(content)});
    contents += content;
  }
  return "PERFILE2" +
         words({header_size, attr_entry_size, header_size + size_of(ids), size_of(attrs), start,
                size_of(data), 0, 0, bits, 0, 0, 0}) +
         ids + attrs + data + table + contents;
}

std::string Recording::pipe() const {
  std::string bytes = "PERFILE2" + words({16});
  for (std::int64_t i = 0; i < size_of(events_); ++i) {
    bytes += record(64, pack(events_[i].attr, first_id + i));
  }
  for (const auto& [bit, content] : features()) {
    bytes += record(80, words({bit}) + content);
  }
  const std::string formats = padded(tracing_data());
  return bytes + record(66, pack(static_cast<std::uint32_t>(formats.size()), 0)) + formats + data;
}

ReadTrace read_bytes(std::string_view bytes, const std::vector<ProbeName>& patterns,
                     const std::vector<Field>& fields) {
  const TemporaryFolder folder;
  return read_trace(folder.write("perf.data", bytes), patterns, fields);
}

Lines lines_of(const ReadTrace& trace, const std::vector<Field>& fields) {
  Lines lines;
  for (const Firing& firing : trace.firings) {
    const ProbeName& probe = firing.probe;
    std::string line =
        fmt::format("{} {}/{} {}{}{}", firing.time, firing.execname, firing.thread.tid,
                    probe.function, probe.function.empty() ? "" : ":", probe.name);
    for (const Field& field : fields) {
      if (firing.integers.contains(field.name)) {
        line += fmt::format(" {}", firing.integers.at(field.name));
      } else {
        line += ' ' + (firing.strings.contains(field.name) ? firing.strings.at(field.name) : "-");
      }
    }
    lines.push_back(line);
  }
  return lines;
}

Lines fire(const Recording& recording, const std::vector<ProbeName>& patterns,
           const std::vector<Field>& fields) {
  const ReadTrace trace = read_bytes(recording.file(), patterns, fields);
  Lines lines = lines_of(trace, fields);
  for (const TraceReport::Entry& loss : trace.report.losses()) {
    lines.push_back(describe(loss));
  }
  return lines;
}

Lines offered(Recording recording, std::string_view provider) {
  recording.end_round();  // a file without records is one whose perf was killed
  const TemporaryFolder folder;
  Catalogue catalogue;
  StringPool strings;
  TraceReport report;
  const StopRequest stop;
  open_trace(folder.write("perf.data", recording.file()), {catalogue, strings, report, stop});
  Lines names;
  for (ProbeId id = 0; id < catalogue.size(); ++id) {
    const ProbeName& name = catalogue[id].name;
    if (name.provider == provider) {
      names.push_back(provider == "event" ? name.module + "::" + name.name : name.name);
    }
  }
  std::ranges::sort(names);
  return names;
}

bool has_notice(const ReadTrace& trace, std::string_view part) {
  return std::ranges::any_of(trace.report.notices(), [&](const Notice& notice) {
    return describe(notice).find(part) != std::string::npos;
  });
}

}  // namespace dtq::test
