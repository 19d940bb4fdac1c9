// Runs the commands of docs/one-liners.md.
#include <fmt/core.h>

#include <map>
#include <sstream>

#include "tests/support/back_ends.h"
#include "tests/support/files.h"
#include "tests/support/matching_lines.h"

namespace dtq::test {
namespace {

struct Example {
  // The comment above it.
  std::string question;
  std::string command;
};

// The lines that begin with dtq, each with the indented lines that continue it.
std::vector<Example> one_liners() {
  std::vector<Example> examples;
  std::istringstream lines(read_file(source_path("docs/one-liners.md")));
  std::string previous;
  for (std::string line; std::getline(lines, line); previous = line) {
    if (line.starts_with("dtq ") || line.starts_with("sudo dtq ")) {
      examples.push_back({previous, line});
    } else if (line.starts_with("    ")) {
      examples.back().command += '\n' + line;
    }
  }
  return examples;
}

// For each question, a glob that some line of the answer matches.
std::map<std::string, std::string> known_answers() {
  return {
      {"Which calls does it make?", "io-writer lseek 80"},
      {"Which of them fail, and why?", "connect ECONNREFUSED 1"},
      {"How long do its writes take, in nanoseconds?", "* |@*"},
      {"Which code calls lseek?", "io_threads`flush_image+*"},
      {"Which calls fail, and how?", "openat(AT_FDCWD, \"*\", O_*) = -1 ENOENT (*)"},
      {"Which files does it look for in vain?", "./missing 20"},
      {"How many bytes does it write to each file?", "a 40"},
      {"How large are the reads of each thread?", "io-reader"},
      {"What does it delete?", "/*/door"},
      {"How many different files does each thread open?", "io-opener 1"},
      {"Which programs does it run?", "./io_threads 40 ."},
      {"Who starts threads and processes?", "io_threads 4"},
      {"Which signals does it get?", "app SIGUSR1 1"},
      {"Where does it connect to?", "127.0.0.1:* 2"},
      {"Which functions use the CPU?", "crunch`mix* *"},
      {"For how many nanoseconds is each thread off the CPU?", "app *"},
      {"Who takes page faults?", "crunch *"},
      {"What sizes does it ask malloc for?", "* |@*"},
      {"Who wakes whom?", "* app *"},
      {"How many calls of each kind are there in a perf recording?", "lseek 120"},
      {"What is the longest call of each kind in an strace log, in nanoseconds?", "lseek *000"},
      {"How long does each kind of slice of a Chrome trace last in all?", "frame 10000"},
      {"How often does each event of a JSON log occur?", "read 2"},
  };
}

std::optional<std::string> obstacle_to(const std::string& command) {
  if (command.starts_with("sudo ")) {
    return bpf_obstacle();
  }
  if (command.find(" -c ") == std::string::npos) {
    return std::nullopt;
  }
  const bool needs_perf =
      command.find("syscall:") == std::string::npos && command.find("proc:") == std::string::npos;
  return needs_perf && perf_obstacle() ? perf_obstacle() : ptrace_obstacle();
}

void bring_what_the_one_liners_name(const Stage& stage) {
  const std::string app = stage.write("app", R"(#!/bin/sh
      trap : USR1
      kill -USR1 $$
      ./io_threads 40 .
      ./sockets >/dev/null
      ./crunch 15
      exit 0)");
  std::filesystem::permissions(app, std::filesystem::perms::all);
  stage.write("perf.data", read_file(trace_path("io_threads.data")));
  stage.write("app.strace", read_file(trace_path("io_threads.strace")));
  stage.write("trace.json", read_file(trace_path("phases.json")));
  stage.write("server.jsonl", read_file(trace_path("requests.jsonl")));
}

void check_one_liner(const Stage& stage, const std::string& command, const std::string& answer) {
  SKIP_IF(obstacle_to(command));
  stage.run("rm -f a b");
  const Outcome outcome =
      command.starts_with("sudo ") ? stage.run(command.substr(5)) : stage.run_unprivileged(command);
  CHECK_MESSAGE(outcome.status == 0, command, '\n', outcome.err);
  CHECK_MESSAGE(outcome.err.find("error") == std::string::npos, command, '\n', outcome.err);
  CHECK_MESSAGE(matching_lines(outcome.out, answer) > 0, command, '\n', outcome.out);
}

}  // namespace

TEST_CASE("manual: each one-liner answers its question") {
  const Stage stage({"io_threads", "sockets", "crunch"});
  bring_what_the_one_liners_name(stage);
  const std::vector<Example> examples = one_liners();
  const std::map<std::string, std::string> answers = known_answers();
  CHECK(examples.size() == answers.size());
  for (const auto& [comment, command] : examples) {
    const auto answer = answers.find(comment.substr(2));
    REQUIRE_MESSAGE(answer != answers.end(), "no answer is known to: ", comment);
    check_one_liner(stage, command, answer->second);
  }
}

}  // namespace dtq::test
