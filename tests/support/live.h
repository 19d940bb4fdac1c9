// For the tests that trace running programs.
#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/skip.h"

namespace dtq::test {

// Each is nothing if the machine can do it, and otherwise the reason.
std::optional<std::string> root_obstacle();
std::optional<std::string> obstacle_unless(const std::string& command);
// Tracing a child, as the user of `Stage::unprivileged`.
std::optional<std::string> ptrace_obstacle();
// Tracing a process of the same user that is not a child.
std::optional<std::string> attach_obstacle();
// Perf events on a task of one's own.
std::optional<std::string> perf_obstacle();

// A program of tests/programs/, such as "libplugin.so", or "io_threads".
std::string program_path(std::string_view name);

// A folder to run commands in, which any user may write to. It holds dtq and the programs that are
// asked for, since the build folder may be closed to other users.
class Stage {
 public:
  explicit Stage(std::initializer_list<std::string_view> programs = {});

  const std::filesystem::path& path() const { return folder_.path(); }
  std::string write(std::string_view name, std::string_view content) const;

  // Makes a shell command, for `Process` or `run`, that runs `command` in the folder: as user
  // nobody if the tests run as root. The shell keeps its pid, so `exec dtq ...` can be signalled.
  std::string unprivileged(std::string_view command) const;

  Outcome run(const std::string& command) const;
  Outcome run_unprivileged(std::string_view command) const;

 private:
  TemporaryFolder folder_;
};

// The start of a command that runs so many ranks over shared memory and the loopback interface,
// with Open MPI's files in the current folder.
std::string mpirun(int ranks);

// As one word of a shell command.
std::string shell_quoted(std::string_view text);

}  // namespace dtq::test
