#include "runtime/trace/live/ptrace/seize.h"

#include <fmt/core.h>
#include <sys/ptrace.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>

#include "runtime/base/error.h"

namespace dtq::live {
namespace {

constexpr long usual_options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                               PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT;

bool has_ended(const TaskStatus& status) {
  return !status || status.is_zombie() || status.text("State").starts_with('X');
}

// The files of a process that is not dumpable belong to root.
bool is_dumpable(std::int32_t tid) {
  struct stat file = {};
  return stat(fmt::format("/proc/{}/mem", tid).c_str(), &file) != 0 || file.st_uid == geteuid();
}

std::string explain_refusal(int error, const TaskStatus& status, std::int32_t tid, bool is_child) {
  if (const auto tracer = static_cast<std::int32_t>(status.number("TracerPid")); tracer != 0) {
    return fmt::format("it is already traced by process {} ({})", TaskStatus(tracer).number("Tgid"),
                       read_task_name(tracer));
  }
  if (status.number("Kthread") != 0) {
    return "it is a kernel thread";
  }
  if (geteuid() != 0 && status.number("Uid") != getuid()) {
    return fmt::format("it belongs to another user (uid {}); that needs root",
                       status.number("Uid"));
  }
  if (geteuid() != 0 && !is_dumpable(tid)) {
    return "it is not dumpable, as after running a set-user-ID program; that needs root";
  }
  int scope = 0;
  std::ifstream("/proc/sys/kernel/yama/ptrace_scope") >> scope;
  if (scope == 1 && !is_child) {
    return "kernel.yama.ptrace_scope is 1, so attaching needs root or CAP_SYS_PTRACE; start the "
           "program with -c instead";
  }
  if (scope > 1) {
    return fmt::format("kernel.yama.ptrace_scope is {}, which forbids ptrace{}", scope,
                       scope == 2 ? " without root or CAP_SYS_PTRACE" : "");
  }
  return fmt::format(
      "ptrace(2) is forbidden by a container or a security policy ({}); in Docker, "
      "--cap-add SYS_PTRACE allows it",
      std::strerror(error));
}

// Goes over the tree until it finds nothing new. That comes soon, since a thread that has been
// seized stops at its next fork.
std::vector<TaskId> seize_tree(std::int32_t pid, Mailbox& mailbox) {
  std::vector<TaskId> seized;
  std::set<std::int32_t> tried;
  std::size_t count = 0;
  do {
    count = seized.size();
    for (const TaskId& task : list_process_tree(pid)) {
      if (!tried.insert(task.tid).second) {
        continue;
      }
      if (ptrace(PTRACE_SEIZE, task.tid, nullptr, usual_options) == 0) {
        seized.push_back(task);
        continue;
      }
      const int error = errno;
      const TaskStatus status(task.tid);
      if (has_ended(status) || status.number("TracerPid") == gettid()) {
        continue;
      }
      Notice refusal = Notice::gap("process-refused", "cannot trace process {}: {}", task.pid,
                                   explain_refusal(error, status, task.tid, false));
      if (task.pid == pid) {
        throw Error(describe(refusal));
      }
      mailbox.post_notice(std::move(refusal));
    }
  } while (seized.size() > count);
  return seized;
}

}  // namespace

std::vector<TaskId> seize(const Target& target, bool has_filter, Mailbox& mailbox) {
  const std::int32_t pid = *target.pid;
  if (target.command != nullptr) {
    // With no tracer, each call that the filter would stop at fails. So the command must not
    // outlive dtq.
    const long options =
        usual_options | PTRACE_O_EXITKILL | (has_filter ? PTRACE_O_TRACESECCOMP : 0);
    if (ptrace(PTRACE_SEIZE, pid, nullptr, options) != 0) {
      const int error = errno;
      const std::string cause = explain_refusal(error, TaskStatus(pid), pid, true);
      throw Error(fmt::format("cannot trace `{}`: {}", target.command->path(), cause));
    }
    return {{pid, pid}};
  }
  std::vector<TaskId> seized;
  for (const std::int32_t root : target.roots()) {
    std::ranges::copy(seize_tree(root, mailbox), std::back_inserter(seized));
  }
  if (seized.empty()) {
    throw Error(fmt::format("cannot trace process {}: it has ended", pid));
  }
  return seized;
}

}  // namespace dtq::live
