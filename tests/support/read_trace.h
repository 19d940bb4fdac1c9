// Reads a trace without the compiler, for tests of sources.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::test {

struct Firing {
  ProbeName probe;
  Time time;
  ThreadIdentity thread;
  std::string execname;
  // By field name. A field that the firing lacks has no entry.
  std::map<std::string, Word> integers;
  std::map<std::string, std::string> strings;
  // By address.
  std::map<Word, std::string> memory;
  std::map<std::string, double> reals = {};
};

struct ReadTrace {
  TraceInfo info;
  std::vector<Firing> firings;
  // The slots of the `thread_gone` rows, in order.
  std::vector<std::uint32_t> retired_slots;
  std::optional<Time> origin;
  Time watermark = 0;
  TraceReport report;
};

// The firings of the probes that match one of `patterns`, with those fields and all memory. Throws
// if the source breaks the order that a batch promises.
ReadTrace read_trace(const std::string& path, const std::vector<ProbeName>& patterns,
                     const std::vector<Field>& fields = {}, const ReadOptions& options = {});

}  // namespace dtq::test
