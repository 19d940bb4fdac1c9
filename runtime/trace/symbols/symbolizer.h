// Names addresses and unwinds stacks, for any source. It opens no file and loads no library until
// it is asked for a name, and never uses the network.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/symbol.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/symbols/process_maps.h"
#include "runtime/trace/symbols/registers.h"

namespace dtq::symbols {

class AddressSpaces;
class KernelSymbols;

// Live processes are looked up in /proc where the events leave a gap, their kernel is the running
// one, and their times are CLOCK_MONOTONIC's.
enum class Processes : std::uint8_t { live, recorded };

// What a recording tells of its kernel. Any of it may be empty.
struct RecordedKernel {
  std::string build_id = {};
  std::string release = {};
  // A symbol such as "_text", and where it was at that boot.
  std::string anchor = {};
  std::uint64_t anchor_address = 0;
};

// A tracepoint's stack begins with frames of the tracer, which are dropped. A sample's does not.
enum class TakenBy : std::uint8_t { tracepoint, sample };

// A thread's stack from its stack pointer up.
struct StackCopy {
  std::string_view bytes;
  // False if the stack is known to end where the bytes do.
  bool is_cut = true;
};

struct UnwoundFrame {
  // In the stack's text.
  std::size_t start;
  std::uint64_t address;
  std::uint64_t stack_pointer;
};

class Symbolizer {
 public:
  // Notices of files that are missing or have changed go to the report.
  Symbolizer(Processes processes, TraceReport& report);
  ~Symbolizer();

  // Before any mapping is told of: user stacks and symbols are to have their files and lines.
  void show_lines(bool shows);

  // What happens to address spaces, in time order. Threads are not told of.

  void map(std::int32_t pid, Time time, const Mapping& mapping);
  void fork(std::int32_t parent, std::int32_t child, Time time);
  // Comes before the mappings of the new program.
  void exec(std::int32_t pid, Time time);
  // The process's last thread has ended.
  void exit(std::int32_t pid, Time time);
  // Reads a live process's mappings now. Otherwise that is done when an address is not found, by
  // which time the process may be gone.
  void read_mappings(std::int32_t pid);
  // Nothing will be asked about an earlier time. Call it for each batch, to keep memory bounded.
  void forget_before(Time time);

  // For live processes that list their generated code as they exit; see held_rows.h.

  // While a process's map is awaited, its generated code has bare addresses, and no notice.
  void await_maps(bool awaits);
  // Stops waiting for those that have ended.
  void check_awaited();
  const std::set<std::int32_t>& awaited() const;
  // Makes forget_before() do nothing.
  void keep_past(bool keeps) { keeps_past_ = keeps; }
  // A user stack, with names for those of its bare addresses that have one by now.
  std::string_view name_again(std::int32_t pid, Time time, std::string_view stack);

  // For recordings, before any kernel address is asked about.
  void set_kernel(const RecordedKernel& kernel);
  // A module of a recorded kernel.
  void map_kernel_module(const Mapping& mapping);
  // Code that the kernel made as it ran, such as a BPF program.
  void add_kernel_function(std::uint64_t start, std::uint64_t size, std::string_view name);

  // How many of the calls above could have changed what a recorded address means.
  std::uint64_t changes() const { return changes_; }

  Symbol user_symbol(std::int32_t pid, Time time, std::uint64_t address);
  // A variable of a program or a library, or else the bare address.
  Symbol user_variable(std::int32_t pid, Time time, std::uint64_t address);
  // The first word of a constant of the file that has that code or data, or else 0.
  std::uint64_t user_constant(std::int32_t pid, Time time, std::uint64_t address,
                              std::string_view name);
  Symbol kernel_symbol(std::uint64_t address);

  // Stacks, as runtime/abi/symbol.h has them. The text lasts until the next call for a stack of the
  // same address space. The first address is a program counter, and the rest are return addresses.

  std::string_view kernel_stack(std::span<const std::uint64_t> addresses, TakenBy taken_by);
  std::string_view user_stack(std::int32_t pid, Time time,
                              std::span<const std::uint64_t> addresses);
  // The same for return addresses alone.
  std::string_view user_callers(std::int32_t pid, Time time,
                                std::span<const std::uint64_t> addresses);
  // The last line is `truncated_frame` if the copy ends too soon, of which the engine tells the
  // user, and `unknown_frame` if a caller cannot be found for another reason.
  std::string_view unwind(std::int32_t pid, Time time, const Registers& registers,
                          const StackCopy& stack);
  // Those of the last unwind().
  std::span<const UnwoundFrame> unwound_frames() const { return unwound_; }

 private:
  std::unique_ptr<AddressSpaces> spaces_;
  std::unique_ptr<KernelSymbols> kernel_;
  std::uint64_t changes_ = 0;
  bool keeps_past_ = false;
  std::string kernel_text_;
  std::string user_text_;
  std::vector<UnwoundFrame> unwound_;
};

}  // namespace dtq::symbols
