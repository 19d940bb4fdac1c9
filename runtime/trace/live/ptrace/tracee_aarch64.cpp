// The registers of a traced thread on arm64. A call's result replaces its first argument. And
// before the thread stops for a signal, the kernel forgets the call, and moves the thread back to
// its `svc` if it is to be restarted. So what was known before that stop has to fill in.
#include <elf.h>
#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "runtime/trace/live/ptrace/call_plan.h"
#include "runtime/trace/live/ptrace/tracee.h"
#include "runtime/trace/live/python/frame_reader.h"

namespace dtq::live {
namespace {

constexpr std::size_t number_register = 8;
constexpr std::uint64_t instruction_size = 4;

// The call that a thread is stopped or asleep in.
std::optional<Call> read_call(std::int32_t tid, std::uint32_t abi) {
  std::ifstream file(fmt::format("/proc/{}/syscall", tid));
  int number = -1;
  std::array<std::uint64_t, 6> arguments = {};
  file >> number >> std::hex;
  for (std::uint64_t& argument : arguments) {
    file >> argument;
  }
  return file && number >= 0 ? std::optional(make_call(abi, number, arguments)) : std::nullopt;
}

bool has_call_at(const Tracee& tracee, std::uint64_t address) {
  std::array<char, instruction_size> code = {};
  tracee.read(address, code);
  return code == std::to_array<char>({1, 0, 0, '\xd4'});
}

template <typename Change>
void change_registers(const Tracee& tracee, Change change) {
  if (std::optional<UserRegisters> all = tracee.registers()) {
    change(*all);
    iovec room = {&*all, sizeof *all};
    ptrace(PTRACE_SETREGSET, tracee.id.tid, NT_PRSTATUS, &room);
  }
}

}  // namespace

// A 32-bit program has fewer, and gives none.
std::optional<UserRegisters> Tracee::registers() const {
  UserRegisters all = {};
  iovec room = {&all, sizeof all};
  return ptrace(PTRACE_GETREGSET, id.tid, NT_PRSTATUS, &room) == 0 && room.iov_len == sizeof all
             ? std::optional(all)
             : std::nullopt;
}

std::uint64_t Tracee::descriptor(const UserRegisters& /*registers*/) const {
  return python::find_descriptor(id.tid);
}

std::optional<std::pair<Call, Word>> Tracee::current_call() const {
  if (withheld_result) {
    return {{call, *withheld_result}};
  }
  const std::optional<UserRegisters> all = registers();
  if (!all) {
    return std::nullopt;
  }
  const auto result = static_cast<Word>((*all)[host::register_result]);
  if (const std::optional<Call> known = read_call(id.tid, AUDIT_ARCH_AARCH64)) {
    return {{*known, result}};
  }
  const Call seen =
      make_call(AUDIT_ARCH_AARCH64, (*all)[number_register], std::span(*all).first<6>());
  const bool is_remembered = is_interrupted && interrupted_call &&
                             interrupted_call->number == seen.number &&
                             std::ranges::equal(std::span(interrupted_call->arguments).last<5>(),
                                                std::span(seen.arguments).last<5>());
  if (is_remembered && has_call_at(*this, (*all)[host::register_pc])) {
    return {{seen, restart_unless_handled}};
  }
  // Without its first argument a call cannot be restarted.
  if ((is_remembered || result != -EINTR) &&
      has_call_at(*this, (*all)[host::register_pc] - instruction_size)) {
    return {{is_remembered ? *interrupted_call : seen, result}};
  }
  return std::nullopt;
}

void Tracee::set_result(Word result) const {
  change_registers(*this, [&](UserRegisters& all) { all[host::register_result] = result; });
}

void Tracee::cancel_call() const {
  replace_call(-1);
  set_result(-ENOSYS);
}

void Tracee::replace_call(Word number) const {
  auto narrow = static_cast<int>(number);
  iovec room = {&narrow, sizeof narrow};
  ptrace(PTRACE_SETREGSET, id.tid, NT_ARM_SYSTEM_CALL, &room);
}

// The kernel has done it already if CallWatcher::on_exit() has asked it to.
void Tracee::restart(const Call& failed) const {
  change_registers(*this, [&](UserRegisters& all) {
    if (static_cast<Word>(all[host::register_result]) == -EINTR) {
      all[host::register_result] = failed.arguments[0];
      all[host::register_pc] -= instruction_size;
    }
  });
}

void Tracee::remember_call() {
  interrupted_call = read_call(id.tid, AUDIT_ARCH_AARCH64);
}

}  // namespace dtq::live
