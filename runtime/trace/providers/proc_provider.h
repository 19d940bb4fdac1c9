#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "runtime/trace/providers/provider.h"

namespace dtq {

// proc::: — the life of processes and threads.
class ProcProvider {
 public:
  enum class Event : std::uint8_t {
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
  };

  ProcProvider(Catalogue& catalogue, const Signature& context)
      : catalogue_(&catalogue), context_(context) {}

  // Adds probes to the catalogue. A source offers only those that its trace has the facts for;
  // reporting any other event does nothing.
  void offer(std::initializer_list<Event> events);
  void start(ProbeFilter& filter);

  // Fires create if the child is a process, then lwp-create.
  void forked(const Moment& moment, const Subject& child, Batch& batch);
  // Fires start if the thread is a process's first, then lwp-start.
  void started(const Moment& moment, Batch& batch);
  void exec_began(const Moment& moment, std::optional<std::string_view> path, Batch& batch);
  void exec_succeeded(const Moment& moment, Batch& batch);
  void exec_failed(const Moment& moment, int error, Batch& batch);
  void thread_exited(const Moment& moment, Batch& batch);
  void process_exited(const Moment& moment, std::optional<int> reason, Batch& batch);
  void signal_sent(const Moment& moment, const Subject& receiver, int signal, Batch& batch);
  void signal_handled(const Moment& moment, int signal, Batch& batch);

 private:
  static constexpr std::size_t event_count = static_cast<std::size_t>(Event::signal_handle) + 1;

  bool fire(Event event, const Moment& moment, Batch& batch);

  Catalogue* catalogue_;
  Signature context_;
  std::array<std::optional<ProbeId>, event_count> probes_;
  std::optional<RowWriter> writer_;
  std::vector<ArgumentColumns> arguments_;
  Column signal_number_;
};

}  // namespace dtq
