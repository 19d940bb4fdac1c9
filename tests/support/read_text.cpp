#include "tests/support/read_text.h"

#include <algorithm>

#include "runtime/base/output/real_text.h"
#include "tests/support/files.h"

namespace dtq::test {

ReadTrace read_text(std::string_view content, const std::vector<Field>& fields, ReadFlags flags) {
  ReadOptions options;
  for (const auto& [name, value] : flags) {
    std::ranges::find(read_flags(), name, &ReadFlag::name)->set(options, value);
  }
  const TemporaryFolder folder;
  return read_trace(folder.write("trace", content), {ProbeName()}, fields, options);
}

std::string values_of(const ReadTrace& trace, const std::string& field) {
  std::string values;
  for (const Firing& firing : trace.firings) {
    values += &firing == trace.firings.data() ? "" : " ";
    if (firing.integers.contains(field)) {
      values += std::to_string(firing.integers.at(field));
    } else if (firing.reals.contains(field)) {
      values += real_text(firing.reals.at(field));
    } else {
      values += firing.strings.contains(field) ? firing.strings.at(field) : "?";
    }
  }
  return values;
}

std::string messages_of(const ReadTrace& trace) {
  std::string messages;
  for (const TraceReport::Entry& loss : trace.report.losses()) {
    messages += describe(loss) + '\n';
  }
  for (const Notice& notice : trace.report.notices()) {
    messages += describe(notice) + '\n';
  }
  return messages;
}

}  // namespace dtq::test
