#include "runtime/trace/live/ptrace/signals.h"

#include <fmt/core.h>
#include <linux/capability.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace dtq::live {
namespace {

constexpr int last_signal = 64;

constexpr std::uint64_t mask_of(std::initializer_list<int> signals) {
  std::uint64_t mask = 0;
  for (const int signal : signals) {
    mask |= std::uint64_t{1} << (signal - 1);
  }
  return mask;
}

constexpr std::uint64_t ignored_by_default = mask_of({SIGCHLD, SIGURG, SIGWINCH});
// Those that stop a process or dump its core.
constexpr std::uint64_t delivered_by_default =
    mask_of({SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE,
             SIGSEGV, SIGXCPU, SIGXFSZ, SIGSYS});

std::uint64_t dropped_signals(const TaskStatus& status) {
  const std::uint64_t ignored = status.mask("SigIgn") | ignored_by_default;
  return ignored & ~status.mask("SigCgt") & ~mask_of({SIGCONT});
}

// Works out whom a sender means. /proc gives a task's ids in each pid namespace that it is in, from
// dtq's inwards.
class Addressing {
 public:
  Addressing(const Tracee& sender, const Tracees& tracees)
      : sender_(&sender), tracees_(&tracees), status_(sender.id.tid) {}

  std::vector<std::int32_t> find_task(std::int32_t tid) const {
    if (!is_nested()) {
      return {tid};
    }
    return select([&](const TaskStatus& task) { return id_of(task, "NSpid") == tid; });
  }

  // As kill(2) reads its first argument.
  std::vector<std::int32_t> find_processes(std::int32_t pid) const {
    if (pid > 0) {
      return find_task(pid);
    }
    return select([&](const TaskStatus& task) {
      if (task.number("Pid") != task.number("Tgid")) {
        return false;
      }
      if (pid == -1) {
        return id_of(task, "NSpid") > 1 && task.number("Pid") != sender_->id.pid;
      }
      return pid == 0 ? task.number("NSpgid") == status_.number("NSpgid")
                      : id_of(task, "NSpgid") == -std::int64_t{pid};
    });
  }

  bool may_signal(const TaskStatus& receiver, int signal) const {
    const auto owns_receiver = [&](std::int64_t uid) {
      return uid == receiver.number("Uid", 0) || uid == receiver.number("Uid", 2);
    };
    return (status_.mask("CapEff") & CAP_TO_MASK(CAP_KILL)) != 0 ||
           owns_receiver(status_.number("Uid", 0)) || owns_receiver(status_.number("Uid", 1)) ||
           (signal == SIGCONT && status_.number("NSsid") == receiver.number("NSsid"));
  }

  // As the sender sees it.
  std::int64_t id_of(const TaskStatus& task, std::string_view key) const {
    return task.number(key, depth_);
  }

 private:
  bool is_nested() const { return depth_ > 0; }

  template <typename Test>
  std::vector<std::int32_t> select(Test&& test) const {
    std::vector<std::int32_t> tids = is_nested() ? neighbours() : list_numbers("/proc");
    std::erase_if(tids, [&](std::int32_t tid) { return !test(TaskStatus(tid)); });
    return tids;
  }

  std::vector<std::int32_t> neighbours() const {
    const std::uint64_t own = pid_namespace_of(sender_->id.tid);
    std::vector<std::int32_t> tids;
    for (const auto& [tid, tracee] : *tracees_) {
      if (pid_namespace_of(tid) == own) {
        tids.push_back(tid);
      }
    }
    return tids;
  }

  const Tracee* sender_;
  const Tracees* tracees_;
  TaskStatus status_;
  std::size_t depth_ = std::max<std::size_t>(status_.numbers("NSpid").size(), 1) - 1;
};

}  // namespace

Fate fate_of(const TaskStatus& status, int signal) {
  const std::uint64_t mask = mask_of({signal});
  if ((dropped_signals(status) & mask) != 0) {
    return Fate::dropped;
  }
  const bool is_delivered = ((status.mask("SigCgt") | delivered_by_default) & mask) != 0;
  return is_delivered ? Fate::delivered : Fate::immediate;
}

bool has_only_dropped_signals(const TaskStatus& status) {
  const std::uint64_t pending = status.mask("SigPnd") | status.mask("ShdPnd");
  const std::uint64_t due = pending & ~status.mask("SigBlk");
  return due != 0 && (due & ~dropped_signals(status)) == 0;
}

Sending predict_sending(const Tracee& sender, Role role, const Tracees& tracees) {
  const auto argument = [&](int index) { return static_cast<int>(sender.call.arguments[index]); };
  Sending sending = {argument(role == Role::tgkill ? 2 : 1)};
  if (sending.signal < 1 || sending.signal > last_signal) {
    return sending;
  }
  const Addressing addressing(sender, tracees);
  std::vector<std::int32_t> tids;
  if (role == Role::kill) {
    tids = addressing.find_processes(argument(0));
  } else if (role == Role::pidfd_send_signal) {
    const TaskStatus descriptor(sender.id.tid, fmt::format("fdinfo/{}", argument(0)));
    tids = {static_cast<std::int32_t>(descriptor.number("Pid"))};
  } else {
    tids = addressing.find_task(argument(role == Role::tgkill ? 1 : 0));
  }
  for (const std::int32_t tid : tids) {
    const TaskStatus receiver(tid);
    if (receiver && addressing.may_signal(receiver, sending.signal) &&
        (role != Role::tgkill || addressing.id_of(receiver, "NStgid") == argument(0))) {
      sending.receivers.push_back({static_cast<std::int32_t>(receiver.number("Tgid")), tid});
    }
  }
  return sending;
}

}  // namespace dtq::live
