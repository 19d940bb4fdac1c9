// Reads the kernel's two kinds of system call tracepoint into syscall:::.
//
// raw_syscalls:sys_enter and sys_exit fire for every call, and give its number. The `syscalls`
// group has a pair for each call, named after the kernel's function, which is not always the call's
// name. So both kinds are named by number, from the table of the trace's architecture.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/arch/call_arguments.h"
#include "runtime/trace/arch/syscall_table.h"
#include "runtime/trace/providers/syscall_provider.h"
#include "runtime/trace/providers/tracepoint_format.h"

namespace dtq {

class SyscallTracepoints {
 public:
  struct Tracepoint {
    // Bytes that the kernel copied from where an argument points.
    struct Buffer {
      std::size_t argument;
      PayloadField bytes;
    };

    const TracepointFormat* format;
    bool is_entry;
    // Empty for raw_syscalls.
    std::string call_name;
    PayloadField number;
    // The arguments, or the result.
    std::vector<PayloadField> values = {};
    std::vector<Buffer> buffers = {};
    // Set by start(): the values that the script reads, and how much of a payload that takes.
    std::vector<std::pair<std::size_t, Column>> planned = {};
    std::size_t needed_size = 0;
  };

  // A call that can be told of without regard to any other event.
  struct PlainCall {
    Word number;
    // Nothing if the call's own tracepoint tells of it instead.
    std::optional<ProbeId> probe;
    bool is_needed;
  };

  // Chooses tracepoints so that each call is told once. The formats must outlive this. Without a
  // table, raw calls are known by number.
  SyscallTracepoints(Catalogue& catalogue, std::span<const TracepointFormat* const> formats,
                     const std::optional<SyscallTable>& table, const Signature& context);

  // Null if the tracepoint was not chosen.
  const Tracepoint* find(const TracepointFormat& format) const;
  bool has_raw() const;

  void start(ProbeFilter& filter);

  // Whether the script has no use for the event, which is then counted and need not be fired. Here
  // and below, the payload must be at least the format's fixed size, or `needed_size`.
  [[gnu::always_inline]] bool dismiss(const Tracepoint& tracepoint, std::string_view payload) {
    const Word number = *tracepoint.number.integer(payload);
    if (number == no_number) [[unlikely]] {
      return false;
    }
    const Side& side = side_of(tracepoint, number);
    if (side.is_needed) {
      return false;
    }
    if (!side.is_shadowed(tracepoint)) {
      filter_->occurs(*side.probe);
    }
    return true;
  }

  // For a 64-bit trace in which 32-bit processes have turned up: the table of their calls.
  void add_narrow_calls(const SyscallTable& table);

  // `is_narrow` is for such a process.
  void fire(const Tracepoint& tracepoint, std::string_view payload, const Moment& moment,
            Batch& batch, bool is_narrow = false) {
    Word number = *tracepoint.number.integer(payload);
    number += is_narrow && number != no_number && tracepoint.call_name.empty() ? narrow_numbers : 0;
    if (tracepoint.is_entry) {
      enter(tracepoint, number, payload, moment, batch);
    } else {
      leave(tracepoint, number, payload, moment, batch);
    }
  }

  // After start(): those of the tracepoint, in order of number.
  std::vector<PlainCall> plain_calls(const Tracepoint& tracepoint);
  // The fields of such a call that the script reads. Their values are what is given below.
  std::vector<PayloadField> plain_values(const Tracepoint& tracepoint) const;

  [[gnu::always_inline]] void fire_plain(bool is_entry, ProbeId probe, std::string_view values,
                                         const Moment& moment, Batch& batch) const {
    if (provider_->entered(probe, moment, batch) && !values.empty()) {
      set_plain_values(is_entry, probe, values, batch);
    }
  }

 private:
  // The entry or the return of one call.
  struct Side {
    // Set when the side is first met.
    std::optional<ProbeId> probe;
    bool is_needed = false;
    bool wants_memory = false;
    // Whether the call may return without its number; see recall_number().
    bool loses_number = false;
    // Whether the call's own tracepoint was chosen over raw_syscalls.
    bool has_own_tracepoint = false;

    bool is_shadowed(const Tracepoint& tracepoint) const {
      return has_own_tracepoint && tracepoint.call_name.empty();
    }
  };

  struct Call {
    std::string name;
    Side entry = {};
    Side exit = {};
    CallArguments arguments = {};
  };

  static constexpr Word no_number = -1;
  // Added to the number of a 32-bit process's call.
  static constexpr Word narrow_numbers = Word{1} << 40;
  static constexpr std::size_t dense_numbers = 1024;

  Call& call_of(Word number) {
    return static_cast<std::uint64_t>(number) < dense_numbers ? dense_calls_[number]
                                                              : sparse_call(number);
  }

  const Side& side_of(const Tracepoint& tracepoint, Word number) {
    Call& call = call_of(number);
    Side& side = tracepoint.is_entry ? call.entry : call.exit;
    if (!side.probe) [[unlikely]] {
      meet(tracepoint, number, call, side);
    }
    return side;
  }

  void choose(std::span<const TracepointFormat* const> formats);
  void offer(const Tracepoint& tracepoint, const std::optional<SyscallTable>& table);
  ProbeId offer(bool is_entry, const std::string& name);
  Call& sparse_call(Word number);
  void meet(const Tracepoint& tracepoint, Word number, Call& call, Side& side);
  void enter(const Tracepoint& tracepoint, Word number, std::string_view payload,
             const Moment& moment, Batch& batch);
  void leave(const Tracepoint& tracepoint, Word number, std::string_view payload,
             const Moment& moment, Batch& batch);
  void set_plain_values(bool is_entry, ProbeId probe, std::string_view values, Batch& batch) const;
  Word recall_number(const Thread& thread, Word number);

  std::deque<Tracepoint> chosen_;
  std::optional<SyscallProvider> provider_;
  ProbeFilter* filter_ = nullptr;
  // Those of argN that the script reads, in order.
  std::vector<std::pair<std::size_t, Column>> planned_arguments_;
  // By probe, for the entries of plain calls.
  std::vector<CallArguments> plain_arguments_;
  std::vector<Call> dense_calls_;
  boost::unordered_flat_map<Word, Call> sparse_calls_;
  Call other_calls_ = {"syscall_unknown"};
  std::optional<Word> rt_sigreturn_;
  // By tid: the call in progress, if it is one that may lose its number.
  boost::unordered_flat_map<std::int32_t, Word> entered_;
};

}  // namespace dtq
