// proc::: and sched::: — the lives of processes and threads, and their ways to and from the CPUs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq {

enum class TaskProbe : std::uint8_t {
  create,         // in the parent; args[0] is the new process
  lwp_create,     // in the parent; args[0] is the new thread and args[1] its process
  start,          // in the new process, before anything else
  lwp_start,      // in the new thread, before anything else
  exec,           // under the old name; args[0] is the path
  exec_success,   // under the new name
  exec_failure,   // args[0] is the errno
  lwp_exit,       // in each thread
  exit,           // once for a process; args[0] is CLD_EXITED, CLD_KILLED or CLD_DUMPED
  signal_send,    // in the sender; args are the receiving thread, its process and the signal
  signal_handle,  // in the receiver; args[0] is the signal
  off_cpu,        // in the thread that stops; args are the next thread and its process
  sleep,          // before off-cpu, if the thread waits for something
  preempt,        // before off-cpu, if it could have gone on
  on_cpu,         // in the thread that begins to run
  wakeup,         // in the waker; args are the sleeping thread and its process
  enqueue,        // a thread begins to wait for a CPU; args are the thread, its process and the CPU
  dequeue,        // that wait ends; the same args
};

// A thread that an event is about, as far as the trace tells.
struct Subject {
  std::int32_t tid;
  std::optional<std::int32_t> pid = {};
  std::optional<std::int32_t> ppid = {};
  std::optional<std::string_view> name = {};
  std::optional<std::int32_t> priority = {};
};

// Whichever of these a probe has. What is left out is missing.
struct TaskArguments {
  std::optional<Subject> subject = {};
  std::optional<Word> number = {};
  std::optional<std::string_view> text = {};
};

class TaskProbes {
 public:
  explicit TaskProbes(RowWriter& rows) : rows_(&rows) {}

  // Adds the probes that the facts allow. Firing any other does nothing.
  void offer(const TaskFacts& facts);
  // Nothing unless it has been offered.
  std::optional<ProbeId> operator[](TaskProbe probe) const {
    return offered_[static_cast<std::size_t>(probe)].id;
  }

  void fire(TaskProbe probe, const Moment& moment, const TaskArguments& arguments = {});

 private:
  // One of the fields of args[N].
  struct Binding {
    std::size_t argument;
    std::size_t member;
    const Column* column;
  };

  struct Offered {
    std::optional<ProbeId> id;
    std::vector<Binding> bindings;
  };

  void set_raw_text(std::size_t argument, std::string_view text);

  RowWriter* rows_;
  std::array<Offered, static_cast<std::size_t>(TaskProbe::dequeue) + 1> offered_;
  std::uint64_t texts_set_ = 0;
};

}  // namespace dtq
