#include "tests/support/live.h"

#include <fmt/core.h>
#include <linux/perf_event.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <fstream>

#include "runtime/trace/live/perf/perf_events.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view become_nobody = "setpriv --reuid=65534 --regid=65534 --clear-groups ";

int read_setting(const char* path) {
  int value = 0;
  std::ifstream(path) >> value;
  return value;
}

int yama_scope() {
  return read_setting("/proc/sys/kernel/yama/ptrace_scope");
}

bool can_be_traced() {
  const pid_t child = fork();
  if (child == 0) {
    _exit(ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0 ? 0 : 1);
  }
  int status = 1;
  waitpid(child, &status, 0);
  return status == 0;
}

// dtq is large, so a link is better where there can be one.
void bring(const fs::path& file, const fs::path& folder) {
  const fs::path copy = folder / file.filename();
  std::error_code error;
  if ((fs::status(file).permissions() & fs::perms::others_exec) != fs::perms::none) {
    fs::create_hard_link(file, copy, error);
  }
  if (!fs::exists(copy)) {
    fs::copy_file(file, copy);
    fs::permissions(copy, fs::perms::others_read | fs::perms::others_exec, fs::perm_options::add);
  }
}

}  // namespace

std::optional<std::string> root_obstacle() {
  return geteuid() == 0 ? std::nullopt : std::optional<std::string>("it needs root");
}

std::optional<std::string> obstacle_unless(const std::string& command) {
  return run(command).status == 0 ? std::nullopt : std::optional("`" + command + "` fails here");
}

std::optional<std::string> ptrace_obstacle() {
  if (yama_scope() > 1 || !can_be_traced()) {
    return "ptrace is forbidden here";
  }
  if (geteuid() == 0 && run(std::string(become_nobody) + "true").status != 0) {
    return "setpriv cannot switch to user nobody";
  }
  return std::nullopt;
}

std::optional<std::string> attach_obstacle() {
  return yama_scope() > 0 ? "kernel.yama.ptrace_scope forbids attaching" : ptrace_obstacle();
}

std::optional<std::string> perf_obstacle() {
  if (read_setting("/proc/sys/kernel/perf_event_paranoid") > 2) {
    return "kernel.perf_event_paranoid is above 2";
  }
  const auto need = live::PerfEvents::obstacle(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, false);
  return need ? std::optional("it needs " + *need) : std::nullopt;
}

std::string program_path(std::string_view name) {
  const fs::path tests = built_path("tests");
  return name == "io_threads" ? tests / name : tests / "programs" / name;
}

Stage::Stage(std::initializer_list<std::string_view> programs) {
  fs::permissions(path(), fs::perms::all);
  bring(built_path("dtq"), path());
  for (const std::string_view name : programs) {
    bring(program_path(name), path());
  }
}

std::string Stage::write(std::string_view name, std::string_view content) const {
  std::string file = folder_.write(name, content);
  fs::permissions(file, fs::perms::others_read, fs::perm_options::add);
  return file;
}

std::string Stage::unprivileged(std::string_view command) const {
  const std::string folder = shell_quoted(path().string());
  return "cd " + folder + " && PATH=" + folder + ":\"$PATH\" exec " +
         std::string(geteuid() == 0 ? become_nobody : "") + "bash -c " + shell_quoted(command);
}

Outcome Stage::run(const std::string& command) const {
  return test::run(command, path());
}

Outcome Stage::run_unprivileged(std::string_view command) const {
  return test::run(unprivileged(command));
}

std::string mpirun(int ranks) {
  return fmt::format(
      "env HOME=. mpirun {}--oversubscribe --bind-to none --host localhost:{} -np {} --mca pml ob1 "
      "--mca btl self,vader --mca btl_vader_single_copy_mechanism none --mca osc ^ucx "
      "--mca plm isolated --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1",
      geteuid() == 0 ? "--allow-run-as-root " : "", ranks, ranks);
}

std::string shell_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char next : text) {
    quoted += next == '\'' ? std::string("'\\''") : std::string(1, next);
  }
  return quoted + "'";
}

}  // namespace dtq::test
