// Events that a test makes up, on their way into a recording and out again.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::test {

// Compared by its bits, which tell -0 from 0 and one NaN from another.
struct MadeReal {
  Word bits;

  bool operator==(const MadeReal&) const = default;
};

struct MadeEvent {
  // With no provider, it is the end of the thread.
  ProbeName probe;
  Time time = 0;
  // Each tid has a slot of its own.
  std::int32_t pid = 0;
  std::int32_t tid = 0;
  std::string execname = {};
  // argN and errno are 0 unless they are here, and missing if they are here with no value.
  std::map<std::string, std::variant<std::monostate, Word, std::string, MadeReal>> fields = {};
  // The address, the bytes, and whether they are cut.
  std::vector<std::tuple<std::uint64_t, std::string, bool>> memory = {};

  bool operator==(const MadeEvent&) const = default;
};

struct MadeTrace {
  std::vector<MadeEvent> events;
  TraceInfo info = {.format = "made trace", .has_timestamps = true};
  Time origin = 0;
  Time end = 0;
  TraceReport report = {};
  // What the program counters of samples were called, in order. Only read, not written.
  std::vector<std::string> symbols = {};
};

// Probes and fields join the catalogue only when they first occur. A user address A is named
// app`fN+0x10, where N is A's thousands.
void record_trace(const MadeTrace& trace, const std::string& path, int compression = 3);

// Throws Error.
MadeTrace replay_trace(const std::string& path);

// What tests/traces/version1.dtq holds. Neither may ever change.
MadeTrace version1_trace();

}  // namespace dtq::test
