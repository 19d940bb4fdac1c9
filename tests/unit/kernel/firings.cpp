#include "firings.h"

#include <fmt/core.h>

#include <map>

#include "runtime/base/input/scanning.h"
#include "tests/support/files.h"

namespace dtq::test {

ReadTrace read_path(const std::string& path, std::string_view probes,
                    const std::vector<std::string>& fields, const ReadOptions& options) {
  std::vector<ProbeName> patterns;
  while (!probes.empty()) {
    std::string_view name = take_until(probes, ",");
    const std::string provider(take_until(name, ":"));
    patterns.push_back({provider, "", "", std::string(name)});
  }
  std::vector<Field> planned;
  for (std::string_view name : fields) {
    const bool is_string = take(name, "$");
    planned.push_back({std::string(name), is_string ? FieldType::string : FieldType::int64});
  }
  return read_trace(path, patterns, planned, options);
}

ReadTrace read_content(std::string_view content, std::string_view probes,
                       const std::vector<std::string>& fields, const ReadOptions& options) {
  const TemporaryFolder folder;
  return read_path(folder.write("trace", content), probes, fields, options);
}

std::string firings_of(const ReadTrace& trace) {
  std::string text;
  for (const Firing& firing : trace.firings) {
    for (const std::string& part : {firing.probe.module, firing.probe.function}) {
      text += part.empty() || part == "vmlinux" ? "" : part + ':';
    }
    text += fmt::format("{} {} {}/{}", firing.probe.name, firing.execname, firing.thread.pid,
                        firing.thread.tid);
    std::map<std::string, std::string> fields;
    for (const auto& [name, value] : firing.integers) {
      fields[name] = std::to_string(value);
    }
    for (const auto& [name, value] : firing.strings) {
      fields[name] = '"' + value + '"';
    }
    for (const auto& [path, value] : fields) {
      std::string_view name = path;
      take(name, "args->");
      text += fmt::format(" {}={}", name, value);
    }
    text += '\n';
  }
  return text;
}

std::string losses_of(const ReadTrace& trace) {
  std::string text;
  for (const TraceReport::Entry& loss : trace.report.losses()) {
    text += describe(loss).substr(loss.input.size() + 2) + '\n';
  }
  return text;
}

}  // namespace dtq::test
