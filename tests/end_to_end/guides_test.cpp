// Runs every command of the README, the tutorial and the guides, in a copy of docs/example.
#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "runtime/abi/probe.h"
#include "tests/support/back_ends.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

struct Step {
  std::string command;
  // The lines that the page shows below it.
  std::vector<std::string> shown = {};

  bool is_whole() const {
    return std::ranges::count(command, '\'') % 2 == 0 && !command.ends_with('\\');
  }
};

// A `console` block has commands after `$ `, with their output. An `sh` block has only commands,
// and a plain block after it has the output of the last.
std::vector<Step> steps_in(const std::string& page) {
  std::vector<Step> steps;
  std::istringstream lines(read_file(source_path(page)));
  std::optional<std::string> block;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      block = block ? std::nullopt : std::optional(line.substr(3));
    } else if (!block || line.empty() || line.starts_with("# ")) {
      continue;
    } else if (!steps.empty() && !steps.back().is_whole()) {
      steps.back().command += '\n' + line;
    } else if (block == "sh" || (block == "console" && line.starts_with("$ "))) {
      steps.push_back({line.substr(block == "sh" ? 0 : 2)});
    } else if (block == "console" || block == "") {
      steps.back().shown.push_back(line);
    }
  }
  return steps;
}

std::string replaced(const std::string& text, const char* pattern, const char* replacement) {
  return std::regex_replace(text, std::regex(pattern), replacement);
}

// The numbers of a live run differ each time, and so do the widths of their columns.
std::string essence_of(const std::string& line, bool is_live) {
  const std::string text =
      is_live ? replaced(line, R"(0x[0-9a-f]+|\d+(\.\d+)?([num]?s\b|B\b|[KM]iB)?)", "#") : line;
  return replaced(replaced(text, R"(\s+)", " "), "^ | $", "");
}

bool shows(const std::string& output, const std::string& wanted, bool is_live) {
  const std::string glob =
      replaced(replaced(essence_of(wanted, is_live), R"([*?[\\])", R"(\$&)"), R"(\.\.\.)", "*");
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (glob_matches(glob, essence_of(line, is_live))) {
      return true;
    }
  }
  return false;
}

std::optional<std::string> obstacle_to(const std::string& command, bool is_live) {
  const bool needs_perf = std::regex_search(command, std::regex("summary|microstates|profile"));
  return !is_live                        ? std::nullopt
         : needs_perf && perf_obstacle() ? perf_obstacle()
                                         : ptrace_obstacle();
}

void check_step(const Stage& stage, const Step& step) {
  const bool is_live = std::regex_search(step.command, std::regex(R"( --\s| -c |(run|ls)\.dtq)"));
  SKIP_IF(obstacle_to(step.command, is_live));
  // The tests are running in place of `./dev`, and each has a folder of its own.
  const std::string command =
      replaced(replaced(step.command, R"(^\./dev run)", "dtq"), "/tmp/", "");
  const Outcome outcome = stage.run_unprivileged("exec 2>&1\n" + command);
  CHECK_MESSAGE(outcome.status == 0, command, '\n', outcome.out);
  for (const std::string& line : step.shown) {
    CHECK_MESSAGE(shows(outcome.out, line, is_live), command, "\nlacks: ", line, '\n', outcome.out);
  }
}

void check_page(const std::string& page) {
  const Stage stage;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("docs/example"))) {
    stage.write(entry.path().filename().string(), read_file(entry.path()));
  }
  const std::vector<Step> steps = steps_in(page);
  CHECK(steps.size() >= 8);
  for (const Step& step : steps) {
    if (step.command != "./dev test" && !step.command.ends_with("&& cd docs/example")) {
      check_step(stage, step);
    }
  }
}

TEST_CASE("manual: each command does what its page shows") {
  for (const char* page : {"README.md", "docs/tutorial.md", "docs/slow-program.md",
                           "docs/recorded-files.md", "docs/logs.md", "docs/checks.md"}) {
    SUBCASE(page) {
      check_page(page);
    }
  }
}

TEST_CASE("manual: the guide shows the workflow that the action is tested with") {
  const std::string workflow = read_file(source_path("docs/example/checks.yml"));
  CHECK(read_file(source_path("docs/checks.md")).find(workflow) != std::string::npos);
}

}  // namespace
}  // namespace dtq::test
