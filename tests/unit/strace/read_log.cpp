#include "read_log.h"

#include <fmt/args.h>
#include <fmt/format.h>

#include <array>

#include "tests/support/files.h"

namespace dtq::test {
namespace {

constexpr std::array integer_fields = {"arg0", "arg1", "arg2",  "arg3",
                                       "arg4", "arg5", "errno", "ppid"};

std::string show_field(const Firing& firing, const char* name) {
  const auto found = firing.integers.find(name);
  if (found == firing.integers.end()) {
    return "?";
  }
  const bool is_stand_in = static_cast<std::uint64_t>(found->second) >> 52 == stand_in_base >> 52;
  return is_stand_in ? "*" : std::to_string(found->second);
}

}  // namespace

ReadTrace read_log_at(const std::string& path, const ProbeName& pattern) {
  std::vector<Field> fields = {{"args[0]->pr_pid"}, {"args[0]->pr_lwpid"}, {"args[1]->pr_pid"}};
  for (const char* name : integer_fields) {
    fields.push_back({name});
  }
  return read_trace(path, {pattern}, fields);
}

ReadTrace read_log(std::string_view text, const ProbeName& pattern, std::string_view file_name) {
  const TemporaryFolder folder;
  return read_log_at(folder.write(file_name, text.substr(text.starts_with('\n') ? 1 : 0)), pattern);
}

Lines show(const ReadTrace& trace, std::string_view layout) {
  Lines lines;
  for (const Firing& firing : trace.firings) {
    const ProbeName& probe = firing.probe;
    fmt::dynamic_format_arg_store<fmt::format_context> values;
    values.push_back(
        fmt::arg("probe", probe.function.empty() ? probe.name : probe.function + ":" + probe.name));
    values.push_back(fmt::arg("time", firing.time));
    values.push_back(fmt::arg("us", (firing.time - *trace.origin) / 1000));
    values.push_back(fmt::arg("pid", firing.thread.pid));
    values.push_back(fmt::arg("tid", firing.thread.tid));
    values.push_back(fmt::arg("name", firing.execname));
    for (const char* name : integer_fields) {
      values.push_back(fmt::arg(name, show_field(firing, name)));
    }
    lines.push_back(fmt::vformat(layout, values));
  }
  return lines;
}

Lines losses(const ReadTrace& trace) {
  Lines lines;
  for (const TraceReport::Entry& loss : trace.report.losses()) {
    lines.push_back(describe(loss).substr(loss.input.size() + 2));
  }
  return lines;
}

Lines notices_with(const ReadTrace& trace, std::string_view words) {
  Lines lines;
  for (const Notice& told : trace.report.notices()) {
    const std::string notice = describe(told);
    if (notice.find(words) != std::string::npos) {
      lines.push_back(notice.substr(notice.find(": ") + 2));
    }
  }
  return lines;
}

std::optional<std::string> string_at(const Firing& entry, std::string_view argument,
                                     const Firing& firing) {
  const auto found = firing.memory.find(entry.integers.at(std::string(argument)));
  return found == firing.memory.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace dtq::test

doctest::String doctest::StringMaker<dtq::test::Lines>::convert(const dtq::test::Lines& lines) {
  return fmt::format("\n    {}\n", fmt::join(lines, "\n    ")).c_str();
}
