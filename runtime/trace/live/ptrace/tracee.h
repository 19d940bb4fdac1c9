// A traced thread. All of this belongs to the tracer's thread, the only one that ptrace obeys.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "runtime/abi/capture_plan.h"
#include "runtime/trace/arch/host.h"
#include "runtime/trace/live/perf/process_tree.h"

namespace dtq::live {

struct Call {
  // As in EventHeader.
  std::uint16_t number = 0;
  std::array<Word, 6> arguments = {};
  // Whether it was restarted after an interruption that tracing caused.
  bool is_resumed = false;
};

// `abi` is an AUDIT_ARCH_ value.
Call make_call(std::uint32_t abi, std::uint64_t number,
               std::span<const std::uint64_t, 6> arguments);

// The kernel's own results for an interrupted call, which a program never sees.
inline constexpr Word restart_if_asked = -512;
inline constexpr Word restart_always = -513;
inline constexpr Word restart_unless_handled = -514;
inline constexpr Word restart_by_block = -516;

// A `user_regs_struct`; see host.h.
using UserRegisters = std::array<std::uint64_t, host::user_register_count>;

struct CallStop {
  enum class Kind : std::uint8_t { none, entry, own_filter, other_filter, exit };

  Kind kind = Kind::none;
  // At an exit, only the result is known.
  Call call = {};
  Word result = 0;
};

// The functions need the thread to be stopped. SIGKILL may take it away at any moment: then they do
// nothing, and its end is the next thing to be told.
struct Tracee {
  CallStop call_stop() const;

  // Each processor has a file for these.
  std::optional<UserRegisters> registers() const;
  // Where glibc's `struct pthread` is, or 0.
  std::uint64_t descriptor(const UserRegisters& registers) const;
  // The call that it is in or on its way out of, and the result so far.
  std::optional<std::pair<Call, Word>> current_call() const;
  void set_result(Word result) const;
  // Makes the call that it is entering fail with ENOSYS.
  void cancel_call() const;
  // Makes it another call, which takes the same arguments.
  void replace_call(Word number) const;
  // At a stop for a signal, makes it begin again the call that has just failed with EINTR.
  void restart(const Call& failed) const;
  // Notes what current_call() will need after an interruption. The thread need not be stopped.
  void remember_call();

  // The tid or the status that comes with the event, unless the thread has left that stop.
  std::optional<std::int32_t> message_of(int event) const;
  // Returns once the thread has left its CPU.
  void await_switch() const;
  // Returns how many bytes there are from `address` on, or nothing if dtq may not read any.
  std::optional<std::size_t> read(std::uint64_t address, std::span<char> into) const;

  void resume(bool stops_at_calls, int signal) const;
  // Leaves it in its group-stop, until SIGCONT.
  void listen() const;
  // Makes a running thread stop.
  void interrupt();

  TaskId id = {};
  // The last one that it was seen to enter.
  Call call = {};
  // See remember_call().
  std::optional<Call> interrupted_call = {};
  // Whether it will stop at the exit of `call`.
  bool is_in_call = false;
  // Whether no filter of dtq's can be relied on to stop it, so that it stops at every call.
  bool is_stepped = false;
  // It has asked for seccomp's strict mode, which the kernel does not give beside dtq's filter.
  bool is_strict = false;
  // Once it has opened a `comm` in /proc, it stops at every call until it has closed it.
  bool opens_name_file = false;
  bool holds_name_file = false;

  // It is the command's process, and still runs dtq's code.
  bool awaits_exec = false;
  bool is_newborn = false;
  bool is_interrupted = false;
  bool has_stopped = false;
  bool has_exited = false;

  // See CallWatcher.
  std::optional<Word> withheld_result = {};
  bool is_restarting = false;

  std::array<Word, SavedValue::slots> saved = {};
  // Where the stack of its process's first thread begins, once that has been looked up.
  std::optional<std::uint64_t> first_stack_end = {};
  // As last told.
  std::string name = {};
  // The uid and the gid.
  std::optional<std::pair<Word, Word>> credentials = {};
  // Its path, once that has been told.
  std::string cgroup = {};
};

// By tid.
using Tracees = std::unordered_map<std::int32_t, Tracee>;

}  // namespace dtq::live
