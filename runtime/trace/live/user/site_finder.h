// Finds the instructions of one file that a description names.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/trace/live/user/program_file.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::live::user {

// What a hit means. The last two are for the exits that functions share; see FunctionExit.
enum class Hit : std::uint8_t { fires, begins_call, fires_in_call };

struct Site {
  // Its provider lacks the process's id.
  ProbeName probe;
  std::uint64_t offset;
  std::uint64_t semaphore_offset = 0;
  bool is_return = false;
  Arguments arguments = {};
  Hit hit = Hit::fires;
};

// What a provider begins with, whichever process it is of: "pid" for `pid12` and for `pid*`.
std::string stem_of(const std::string& provider);
// Whether the provider is `pid` with an id or a glob.
bool is_pid_provider(const std::string& provider);
bool is_c_library(const std::string& module);
// Whether it is a function through which no exception can pass, since it calls no code of others.
bool never_throws(const ProbeName& probe);

// The functions that the description names, or all the markers of the providers that begin as its
// own does. What must be left out of the description gets a notice.
std::vector<Site> find_sites(const ProbeName& pattern, const std::string& module, ProgramFile& file,
                             TraceReport& report);

struct StopSite {
  std::uint64_t offset;
  Stop stop;
};

std::vector<StopSite> find_stops(const std::string& module, ProgramFile& file, bool with_births);

// An instruction at which a function ends.
//
// The kernel's return probe replaces the return address, and an exception that meets it ends the
// program. So where exceptions can be thrown, the probes go on these instructions instead.
struct FunctionExit {
  std::uint64_t offset;
  // It jumps to code that is not known until then, so the result is not there yet.
  bool is_jump;
  // Other functions pass it too, or it may be a jump within the function. It ends a call only if
  // the stack pointer is what it was at the entry.
  bool is_shared;
};

// Follows the jumps to other functions of the file. Nothing if the code cannot be decoded.
std::optional<std::vector<FunctionExit>> find_exits(ProgramFile& file, std::uint64_t offset);

}  // namespace dtq::live::user
