#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "runtime/abi/options.h"
#include "runtime/abi/probe.h"

namespace dtq {

// Where a clause's output comes from.
struct Origin {
  std::size_t clause = 0;
  ProbeId probe = 0;
  std::int32_t tid = 0;
  std::optional<Word> cpu = {};
  Time time = 0;
  std::int32_t pid = 0;
  // Pinned, as all threads' names are.
  StringId execname = empty_string;
};

// Unless the script is quiet, a clause's output stands on a line that begins by naming its probe.
class ProbeLines {
 public:
  void begin(std::string& out, const Origin& origin, const ProbeName& name, const Options& options);

 private:
  std::string flow_label(const Origin& origin, const ProbeName& name);

  bool has_heading_ = false;
  Origin previous_;
  // By thread, not by CPU as in DTrace: a thread may move between CPUs within a call.
  std::unordered_map<std::int32_t, std::size_t> indents_;
};

}  // namespace dtq
