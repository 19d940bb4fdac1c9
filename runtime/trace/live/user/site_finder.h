// Finds the instructions of one file that a description names.
#pragma once

#include <string>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/trace/live/user/program_file.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::live::user {

struct Site {
  ProbeName probe;
  std::uint64_t offset;
  std::uint64_t semaphore_offset = 0;
  bool is_return = false;
  Arguments arguments = {};
};

// Whether the provider is `pid` and that number.
bool is_pid_provider(const std::string& provider, std::int32_t pid);

// What must be left out of the description gets a notice.
std::vector<Site> find_sites(const ProbeName& pattern, std::int32_t pid, const std::string& module,
                             ProgramFile& file, TraceReport& report);

}  // namespace dtq::live::user
