#include "driver/cli/extras_flags.h"

#include <fmt/core.h>

#include <algorithm>

namespace dtq {
namespace {

void set_sample_rate(RecordingExtras& extras, const std::string& value) {
  if (!parse_interval(value)) {
    throw Error(fmt::format(
        "--samples takes a rate such as 997, or a period such as 10ms, not `{}`", value));
  }
  extras.sample_rate = value;
}

void add_probes(RecordingExtras& extras, const std::string& value) {
  if (std::ranges::count(value, ':') != 3 ||
      value.find_first_of(" \t\n,\"\\/{};") != std::string::npos) {
    throw Error(
        fmt::format("--probes takes one description with all its colons, such as plockstat::: or "
                    "libc::malloc:entry, not `{}`",
                    value));
  }
  extras.probes.push_back(value);
}

}  // namespace

FlagGroup extras_flags(RecordingExtras& extras) {
  return {
      "Additions to the default recording",
      {{"--stacks", "", "add stacks to system calls, switches and samples", sets(extras.stacks)},
       {"--samples", "RATE", "add profile-RATE, such as 997",
        [&extras](const std::string& value) { set_sample_rate(extras, value); }},
       {"--probes", "DESCRIPTION", "add these probes, such as plockstat:::",
        [&extras](const std::string& value) { add_probes(extras, value); }}}};
}

bool has_any(const RecordingExtras& extras) {
  return extras.stacks || extras.sample_rate || !extras.probes.empty();
}

}  // namespace dtq
