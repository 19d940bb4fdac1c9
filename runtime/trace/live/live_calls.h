// syscall:::, and proc:::exec and exec-failure, which are the entry and the failure of execve.
#pragma once

#include <string>
#include <vector>

#include "runtime/trace/arch/call_arguments.h"
#include "runtime/trace/live/captures.h"
#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/providers/syscall_provider.h"
#include "runtime/trace/providers/task_tracker.h"

namespace dtq::live {

class LiveCalls {
 public:
  LiveCalls(Catalogue& catalogue, const Signature& context, TaskTracker& tracker);

  void start(ProbeFilter& filter, const Captures& captures, Request& request);

  void enter(const Event& event, const Moment& moment, Batch& batch) {
    const Call& call = call_of(event);
    if (provider_.entered(call.probes->entry, moment, batch)) {
      for (const auto& [index, column] : arguments_) {
        batch.set(column, call.arguments.value(index, event.word(index)));
      }
    }
    if (call.path_argument) [[unlikely]] {
      tracker_->exec_began(moment, string_at(event, *call.path_argument), batch);
    }
  }

  void leave(const Event& event, const Moment& moment, Batch& batch) {
    constexpr Word most_errno = 4095;
    const Call& call = call_of(event);
    Word result = event.word(0);
    if (event.header.number >= narrow_calls) [[unlikely]] {
      // Any other negative result is an address in the upper half.
      const auto narrow = static_cast<std::int32_t>(result);
      result = narrow >= -most_errno ? Word{narrow} : Word{static_cast<std::uint32_t>(narrow)};
    }
    const int error = result < 0 && result >= -most_errno ? static_cast<int>(-result) : 0;
    if (call.path_argument && error != 0) [[unlikely]] {
      tracker_->exec_failed(moment, error, batch);
    }
    provider_.returned(call.probes->exit, moment, result, error, batch);
  }

  // For the entry of execve or execveat, the argument that is its argv.
  std::optional<std::size_t> argument_vector_of(const Event& event) const;

 private:
  struct Call {
    std::string name;
    // A call without a name gets its probes when it is first made.
    std::optional<SyscallProvider::Probes> probes;
    // Of a call that runs a program.
    std::optional<std::size_t> path_argument;
    CallArguments arguments;
  };

  const Call& call_of(const Event& event) {
    Call& call = calls_[event.header.number];
    if (!call.probes) [[unlikely]] {
      call.probes = provider_.offer(call.name);
    }
    return call;
  }

  static std::optional<std::string_view> string_at(const Event& event, std::size_t argument);
  void name_calls(std::string_view machine, std::size_t first_number);
  void request_call(std::size_t number, const Captures& captures, Request& request) const;

  const Signature* context_;
  SyscallProvider provider_;
  TaskTracker* tracker_;
  // By number.
  std::vector<Call> calls_;
  std::vector<std::pair<std::size_t, Column>> arguments_;
};

}  // namespace dtq::live
