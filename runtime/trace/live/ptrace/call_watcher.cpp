#include "runtime/trace/live/ptrace/call_watcher.h"

#include <fmt/format.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <filesystem>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/live/ptrace/signals.h"

namespace dtq::live {
namespace {

bool is_interruption(Word result) {
  return result == -EINTR || result == restart_if_asked || result == restart_always ||
         result == restart_unless_handled || result == restart_by_block;
}

// A restart begins the timeout anew. That is done once, at attaching, but not for signals, which
// could keep the time from ever running out.
bool can_restart_after_eintr(const Call& call, CallWatcher::Cause cause) {
  const bool may_have_timeout = cause == CallWatcher::Cause::attaching;
  switch (call.number) {
    case SYS_semop:
      return true;
#ifdef SYS_epoll_wait
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait:
      return may_have_timeout || static_cast<int>(call.arguments[3]) < 0;
    case SYS_rt_sigtimedwait:
      return may_have_timeout || call.arguments[2] == 0;
    case SYS_epoll_pwait2:
    case SYS_semtimedop:
      return may_have_timeout || call.arguments[3] == 0;
    case SYS_io_getevents:
      return may_have_timeout || call.arguments[4] == 0;
    // All but the first fail in this way only on a socket that has a timeout.
    case SYS_io_uring_enter:
    case SYS_accept:
    case SYS_accept4:
    case SYS_read:
    case SYS_readv:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_recvmmsg:
    case SYS_write:
    case SYS_writev:
    case SYS_sendto:
    case SYS_sendmsg:
    case SYS_sendmmsg:
      return may_have_timeout;
    default:
      return false;
  }
}

bool may_be_name_file(const Tracee& tracee, Word path_address) {
  // Room for /proc/PID/task/TID/comm.
  std::array<char, 48> start = {};
  tracee.read(path_address, std::span(start).first(start.size() - 1));
  return std::string_view(start.data()).ends_with("comm");
}

// The thread whose `comm` in /proc the descriptor is open on.
std::optional<std::int32_t> owner_of_name_file(const Tracee& tracee, Word descriptor) {
  std::error_code ignored;
  const std::filesystem::path file = std::filesystem::read_symlink(
      fmt::format("/proc/{}/fd/{}", tracee.id.tid, static_cast<int>(descriptor)), ignored);
  if (file.filename() != "comm" || !file.native().starts_with("/proc/")) {
    return std::nullopt;
  }
  return parse_as<std::int32_t>(file.parent_path().filename().native());
}

bool holds_name_file(const Tracee& tracee) {
  return std::ranges::any_of(
      list_numbers(fmt::format("/proc/{}/fd", tracee.id.tid)),
      [&](std::int32_t descriptor) { return owner_of_name_file(tracee, descriptor).has_value(); });
}

// Whether the kernel has refused strict mode for no other reason than dtq's filter.
bool is_kept_from_strict_mode(const Tracee& tracee, Role role, Word result) {
  const std::array<Word, 6>& arguments = tracee.call.arguments;
  const auto first = static_cast<int>(arguments[0]);
  const bool has_asked = role == Role::prctl
                             ? first == PR_SET_SECCOMP && arguments[1] == SECCOMP_MODE_STRICT
                             : role == Role::seccomp && first == SECCOMP_SET_MODE_STRICT &&
                                   static_cast<int>(arguments[1]) == 0 && arguments[2] == 0;
  return has_asked && result == -EINVAL && prctl(PR_GET_SECCOMP) == SECCOMP_MODE_DISABLED &&
         TaskStatus(tracee.id.tid).number("Seccomp_filters") == 1;
}

// Any call but read, write, exit and sigreturn ends the thread, by SIGKILL if it is the only one.
void enforce_strict_mode(const Tracee& tracee) {
  constexpr auto wide = std::to_array<int>({SYS_read, SYS_write, SYS_exit, SYS_rt_sigreturn});
  constexpr auto narrow = std::to_array<int>(
      {host::narrow_read, host::narrow_write, host::narrow_exit, host::narrow_sigreturn});
  const bool is_narrow = tracee.call.number >= narrow_calls;
  if (std::ranges::count(is_narrow ? narrow : wide, tracee.call.number % narrow_calls) != 0) {
    return;
  }
  if (TaskStatus(tracee.id.tid).number("Threads") == 1) {
    tracee.cancel_call();
    kill(tracee.id.pid, SIGKILL);
  } else {
    tracee.replace_call(is_narrow ? host::narrow_exit : SYS_exit);
  }
}

}  // namespace

bool CallWatcher::must_step(const Tracee& tracee) {
  return tracee.is_stepped || tracee.is_in_call || tracee.holds_name_file || tracee.is_restarting ||
         tracee.withheld_result;
}

Side CallWatcher::on_call_stop(Tracee& tracee) {
  const CallStop stop = tracee.call_stop();
  switch (stop.kind) {
    case CallStop::Kind::entry:
      on_entry(tracee, stop.call);
      // The filter runs after this stop, and may stop the thread again in the same call.
      tracee.is_in_call = true;
      return Side::after;
    case CallStop::Kind::other_filter:
      // That is what such a filter does when there is no tracer.
      tracee.cancel_call();
      [[fallthrough]];
    case CallStop::Kind::own_filter:
      if (!tracee.is_in_call) {
        on_entry(tracee, stop.call);
      }
      return Side::after;
    case CallStop::Kind::exit:
      on_exit(tracee, stop.result);
      break;
    case CallStop::Kind::none:
      break;
  }
  return Side::before;
}

void CallWatcher::on_entry(Tracee& tracee, const Call& call) {
  if (std::exchange(tracee.is_restarting, false)) {
    tracee.withheld_result.reset();
    tracee.call.is_resumed = true;
    tracee.is_in_call = true;
    return;
  }
  show_interruption(tracee);
  tracee.call = call;
  tracee.awaits_exec = tracee.awaits_exec && role_of(call) != Role::execve;
  if (tracee.awaits_exec) {
    return;
  }
  writer_->add_entry(tracee);
  if (tracee.is_strict) {
    enforce_strict_mode(tracee);
  }
  const bool has_role = begin_role(tracee);
  // On arm64, only the stop at its exit shows that a call was interrupted.
  tracee.is_in_call = has_role || (*plan_)[call.number].on_return != nullptr ||
                      plan_->captures_for_switches() || host::is_arm64;
}

void CallWatcher::on_exit(Tracee& tracee, Word result) {
  if (!std::exchange(tracee.is_in_call, false)) {
    // It began before the thread was stepped.
    const auto current = tracee.current_call();
    if (!current) {
      return;
    }
    tracee.call = current->first;
  }
  if (is_kept_from_strict_mode(tracee, role_of(tracee.call), result)) {
    result = 0;
    tracee.set_result(result);
    tracee.is_strict = true;
    tracee.is_stepped = true;
  }
  if (result >= 0 && !tracee.awaits_exec) {
    end_role(tracee, result);
  }
  if (is_interruption(result) && has_only_dropped_signals(TaskStatus(tracee.id.tid))) {
    tracee.withheld_result = result;
    // On arm64, the kernel decides on a restart before the thread stops for the signal.
    if (host::is_arm64 && result == -EINTR &&
        can_restart_after_eintr(tracee.call, Cause::dropped_signal)) {
      tracee.set_result(restart_unless_handled);
    }
  } else {
    writer_->add_return(tracee, result);
  }
}

void CallWatcher::tell_unseen_return(Tracee& tracee) {
  const auto current = plan_->watches_calls() ? tracee.current_call() : std::nullopt;
  if (current && !is_interruption(current->second)) {
    tracee.call = current->first;
    writer_->add_return(tracee, current->second);
  }
}

void CallWatcher::hide_interruption(Tracee& tracee, Cause cause) {
  const auto current = tracee.current_call();
  if (!current || !is_interruption(current->second)) {
    show_interruption(tracee);
    return;
  }
  const auto& [call, result] = *current;
  if (result == -EINTR) {
    if (!can_restart_after_eintr(call, cause)) {
      show_interruption(tracee);
      return;
    }
    tracee.restart(call);
  }
  if (role_of(call) != Role::restart_syscall || !tracee.call.is_resumed) {
    tracee.call = call;
  }
  tracee.is_restarting = plan_->watches_calls();
}

void CallWatcher::show_interruption(Tracee& tracee) {
  tracee.is_restarting = false;
  if (const std::optional<Word> result = std::exchange(tracee.withheld_result, std::nullopt)) {
    writer_->add_return(tracee, *result);
  }
}

Role CallWatcher::role_of(const Call& call) const {
  const PlannedCall& planned = (*plan_)[call.number];
  const auto& condition = planned.condition;
  const bool holds = !condition || (call.arguments[condition->argument] & condition->bits) != 0;
  return holds ? planned.role : Role::none;
}

bool CallWatcher::begin_role(Tracee& tracee) {
  const std::array<Word, 6>& arguments = tracee.call.arguments;
  switch (const Role role = role_of(tracee.call)) {
    case Role::prctl:
      return arguments[0] == PR_SET_NAME || arguments[0] == PR_SET_SECCOMP;
    case Role::open:
    case Role::openat:
      tracee.opens_name_file = may_be_name_file(tracee, arguments[role == Role::open ? 0 : 1]);
      return tracee.opens_name_file;
    case Role::seccomp:
    case Role::set_ids:
    case Role::mmap:
    case Role::mprotect:
      return true;
    case Role::kill:
    case Role::tkill:
    case Role::tgkill:
    case Role::pidfd_send_signal:
      tell_signals(tracee, role);
      return false;
    default:
      return false;
  }
}

void CallWatcher::end_role(Tracee& tracee, Word result) {
  const std::array<Word, 6>& arguments = tracee.call.arguments;
  switch (const Role role = role_of(tracee.call)) {
    case Role::prctl:
      if (arguments[0] == PR_SET_SECCOMP) {
        step_past_own_filter(tracee, false);
      } else if (arguments[0] == PR_SET_NAME && !plan_->uses_perf_events()) {
        writer_->add_name(tracee, tracee);
      }
      break;
    case Role::seccomp:
      if (arguments[0] == SECCOMP_SET_MODE_FILTER) {
        step_past_own_filter(tracee, (arguments[1] & SECCOMP_FILTER_FLAG_TSYNC) != 0);
      }
      break;
    case Role::open:
    case Role::openat:
      if (tracee.opens_name_file && owner_of_name_file(tracee, result)) {
        tracee.holds_name_file = true;
      }
      break;
    case Role::write:
      if (tracee.holds_name_file) {
        const auto renamed = tracees_->find(owner_of_name_file(tracee, arguments[0]).value_or(0));
        if (renamed != tracees_->end()) {
          writer_->add_name(tracee, renamed->second);
        }
      }
      break;
    case Role::close:
      tracee.holds_name_file = tracee.holds_name_file && holds_name_file(tracee);
      break;
    case Role::set_ids:
      writer_->add_credentials(tracee);
      break;
    case Role::mmap:
    case Role::mprotect:
      writer_->add_mappings(tracee, role == Role::mmap ? result : arguments[0], arguments[1]);
      break;
    default:
      break;
  }
}

void CallWatcher::tell_signals(Tracee& sender, Role role) {
  const Sending sending = predict_sending(sender, role, *tracees_);
  for (const TaskId& receiver : sending.receivers) {
    std::optional<std::string> name;
    if (!tracees_->contains(receiver.tid)) {
      name = read_task_name(receiver.tid);
    }
    writer_->add(sender, signal_sent, {receiver.pid, receiver.tid, sending.signal}, name,
                 *plan_->request().signals_sent);
  }
}

// Where the program's filter refuses a call, its verdict wins over that of dtq's.
void CallWatcher::step_past_own_filter(Tracee& tracee, bool in_all_threads) {
  tracee.is_stepped = true;
  for (auto& [tid, other] : *tracees_) {
    if (in_all_threads && other.id.pid == tracee.id.pid && !std::exchange(other.is_stepped, true) &&
        !other.is_in_call) {
      other.interrupt();
    }
  }
}

}  // namespace dtq::live
