// syscall::NAME:entry and return; and proc:::exec and exec-failure, where they come of execve.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/frame.h"
#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/arch/call_arguments.h"
#include "runtime/trace/arch/syscall_table.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/providers/task_probes.h"

namespace dtq {

class SyscallProvider {
 public:
  SyscallProvider(RowWriter& rows, Contents& contents, TaskProbes& tasks);

  // Chooses among the trace's tracepoints, so that each call is told once.
  void choose_tracepoints();
  // Offers the calls that are new, and says what is wanted of them once the plan is known.
  void catch_up();
  // Tells if the calls' names may not be right.
  void explain() const;

  // For one of the kernel's numbers. A call that the architecture does not name is "syscall_N".
  std::string name_of(std::uint32_t number) const;
  // For a call that runs a program, the argument that is its path.
  std::optional<std::size_t> path_argument(std::uint32_t number) const {
    return number < calls_.size() ? calls_[number].path_argument : std::nullopt;
  }

  // `index` is as in Calls.
  void count(std::uint32_t index, std::uint64_t times);

  // `is_narrow` is for a 32-bit process whose calls do not show that.
  [[gnu::always_inline]] void fire(const Event& event, const Moment& moment, bool is_narrow) {
    const std::uint32_t number = event.header.number;
    const bool is_return = event.header.kind == call_return;
    if (number >= calls_.size() || is_narrow || !calls_[number].sides[is_return].is_ordinary)
        [[unlikely]] {
      fire_unusual(event, moment, is_narrow);
    } else if (rows_->fire(calls_[number].sides[is_return].probe, moment) &&
               event.header.words > 0) {
      set_values(event, number);
    }
  }

  // For an event that only needs a row of that probe, with no fields. Otherwise 0.
  ProbeId bare_probe(const EventHeader& header) const {
    const unsigned side = header.kind - call_entry;
    return side < 2 && header.size == sizeof header && header.number < call_numbers
               ? bare_probes_[header.number][side]
               : 0;
  }

  // Takes the next event, which is such a one, and those of its thread that follow it.
  void fire_bare(Stretch& stretch, const Thread& thread);

 private:
  // The entry or the return of one call.
  struct Side {
    // 0 until it is offered.
    ProbeId probe = 0;
    // Whether firing the probe is all that there is to do.
    bool is_ordinary = false;
  };

  struct Call {
    std::array<Side, 2> sides = {};
    CallArguments arguments = {};
    bool is_narrow = false;
    // Whether it may return without its number; see recall_number().
    bool loses_number = false;
    // For raw_syscalls: whether the call's own tracepoint tells of that side instead.
    Calls::Sides is_shadowed = {};
    std::optional<std::size_t> path_argument = {};
    std::string name = {};
  };

  void number_calls(const std::string& machine, std::uint32_t first_number);
  void find_narrow_twins();
  void name_absent_calls();
  Call make_call(std::string name, CallConvention::Kind kind) const;
  void name_call(std::uint32_t number, std::string name);
  void offer(std::uint32_t number, bool is_return);
  Want want_of(const Call& call, const ProbeFilter::Wanted& wanted, bool is_return) const;
  void plan(std::uint32_t number, bool is_return);
  std::uint32_t place_of(std::uint32_t number, bool is_narrow);
  std::uint32_t recall_number(const Moment& moment, std::uint32_t number, bool is_return);
  void fire_unusual(const Event& event, const Moment& moment, bool is_narrow);
  void set_values(const Event& event, std::uint32_t number);
  std::optional<Word> error_of(const Event& event, std::uint32_t number) const;

  RowWriter* rows_;
  Contents* contents_;
  TaskProbes* tasks_;
  Signature* signature_;
  const Column* errno_;
  const Column* is_narrow_;
  std::optional<SyscallTable> table_;
  // By number.
  std::vector<Call> calls_;
  std::array<std::array<ProbeId, 2>, call_numbers> bare_probes_ = {};
  // How many of those have been offered and planned.
  std::uint32_t caught_up_ = 0;
  bool has_narrow_names_ = false;
  bool is_machine_assumed_ = false;
  // The call that a 32-bit process means by each number, where a reader cannot tell such a process.
  boost::unordered_flat_map<std::uint32_t, std::string> narrow_twins_;
  // The places of the calls whose own numbers lie too far out.
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> far_numbers_;
  // By tid: the call in progress, if it is one that may lose its number.
  boost::unordered_flat_map<std::int32_t, std::uint32_t> entered_;
};

}  // namespace dtq
