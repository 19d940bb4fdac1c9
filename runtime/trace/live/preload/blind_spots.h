// The programs of a run whose calls the preloaded libraries cannot see. Each gets a notice, since
// its silence would otherwise pass for an answer.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/preload/libraries.h"

namespace dtq::live::preload {

// Why the target cannot have a library at all, as far as is known before it runs.
std::optional<std::string> obstacle_to(Library library, const Target& target);

class BlindSpots {
 public:
  explicit BlindSpots(TraceReport& report) : report_(&report) {}

  void executed(std::int32_t pid, std::string_view program);
  // A record that fires no probe.
  void hear(std::int32_t pid, interpose::Happening happening, const WrappedFunction& function);
  void exited(std::int32_t pid);
  void finish();

 private:
  struct Process {
    std::string program;
    bool has_loaded = false;
  };

  TraceReport* report_;
  std::map<std::int32_t, Process> processes_;
  std::set<std::string> without_library_;
  std::set<std::string> with_foreign_mpi_;
  std::map<std::string, std::set<std::string>> own_definitions_;
};

}  // namespace dtq::live::preload
