// The registers of a traced thread on x86-64. They hold its call and that call's arguments for as
// long as it is in the kernel.
#include <sys/ptrace.h>
#include <sys/user.h>

#include <bit>

#include "runtime/trace/live/ptrace/call_plan.h"
#include "runtime/trace/live/ptrace/tracee.h"

namespace dtq::live {

// PTRACE_GETREGSET would give a 32-bit program's in another layout.
std::optional<UserRegisters> Tracee::registers() const {
  UserRegisters all = {};
  return ptrace(PTRACE_GETREGS, id.tid, nullptr, &all) == 0 ? std::optional(all) : std::nullopt;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): arm64's needs the thread
std::uint64_t Tracee::descriptor(const UserRegisters& registers) const {
  return std::bit_cast<user_regs_struct>(registers).fs_base;
}

std::optional<std::pair<Call, Word>> Tracee::current_call() const {
  const std::optional<UserRegisters> all = registers();
  const std::uint64_t number = all ? std::bit_cast<user_regs_struct>(*all).orig_rax : -1;
  if (!all || static_cast<std::int32_t>(number) < 0) {
    return std::nullopt;
  }
  __ptrace_syscall_info info = {};
  ptrace(PTRACE_GET_SYSCALL_INFO, id.tid, sizeof info, &info);
  const bool is_narrow = info.arch == narrow_abi;
  std::array<std::uint64_t, 6> arguments = {};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = (*all)[(is_narrow ? host::narrow_call_registers : host::call_registers)[i]];
  }
  const auto result = static_cast<Word>((*all)[host::register_result]);
  return {{make_call(info.arch, number, arguments), is_narrow ? static_cast<int>(result) : result}};
}

void Tracee::set_result(Word result) const {
  ptrace(PTRACE_POKEUSER, id.tid, offsetof(user_regs_struct, rax), result);
}

void Tracee::cancel_call() const {
  replace_call(-1);
}

void Tracee::replace_call(Word number) const {
  ptrace(PTRACE_POKEUSER, id.tid, offsetof(user_regs_struct, orig_rax), number);
}

void Tracee::restart(const Call& /*failed*/) const {
  set_result(restart_unless_handled);
}

void Tracee::remember_call() {}

}  // namespace dtq::live
