// What `dtq check` is told, and what it finds. docs/checks.md explains each part.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dtq {

struct CheckTerms {
  // Each is as for --allow: "lost-events", "no-events=SCRIPT".
  std::vector<std::string> allowed = {};
  std::optional<std::chrono::nanoseconds> timeout = {};
  // The path of a baseline, or empty for none.
  std::string baseline = {};
  bool updates_baseline = false;
  // Each is as for --tolerance: "10%", "@calls=+5".
  std::vector<std::string> tolerances = {};
  // Where a recording of the run is kept if the check fails, or empty for nowhere.
  std::string recording = {};
  // Files for CheckResult's reports of those names, or empty for none.
  std::string junit = {};
  std::string markdown = {};
  // How often the command is run. A baseline's numbers are then judged against their spread.
  std::size_t runs = 1;
};

// One thing that was checked. Its texts may hold any bytes of a trace.
struct CheckFinding {
  enum class Kind : std::uint8_t { assertion, baseline, trust, command, exit, error };
  enum class Outcome : std::uint8_t { passed, allowed, failed };

  Kind kind;
  // Tells it from the others of its file, and does not depend on the outcome.
  std::string name;
  // The script or the baseline, if it is about one.
  std::string file = {};
  std::size_t line = 0;

  Outcome outcome = Outcome::passed;
  // What it makes the exit status, if it has failed.
  int status = 0;
  std::string summary = {};
  std::vector<std::string> details = {};
};

struct CheckResult {
  // The exit status of `dtq check`: 0 if it has passed.
  int status = 0;
  std::vector<CheckFinding> findings = {};
  // The verdict as the program shows it, and as its flags of these names write it.
  std::string text = {};
  std::string junit = {};
  std::string markdown = {};
  std::string github = {};
};

}  // namespace dtq
