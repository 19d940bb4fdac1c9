// What a back end is to capture: the script's plan, in the kernel's terms.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq::live {
namespace fbt {
class KernelTypes;
}

// What goes with each event of one kind.
//
// An `argument` in a save or a read is a place among the event's words, and there is no `field`.
// At a call's return, word 0 counts as -1 if the call failed. A size is a signed number: below 1
// nothing is read, and above `Request::copy_size` it is cut to that, unless it is a constant. Each
// pointer that a read loads on its way is captured too. Saved values are each thread's own.
struct Capture {
  bool kernel_stack = false;
  bool user_stack = false;
  std::vector<SavedValue> saves = {};
  std::vector<MemoryRead> reads = {};
  // Of the kernel's memory, and of at most a page. The Nth is the part `first_field_part + N`.
  std::vector<MemoryRead> kernel_reads = {};
  // For a call's return: those that succeed may be left out, but for the first, which shows that
  // the probe fires.
  bool needs_failure = false;
};

// Nothing means that the event is not wanted.
using Wish = std::optional<Capture>;

// An event of perf_event_open(2) that is sampled.
struct Sampler {
  // For messages: "profile-997".
  std::string name;
  std::uint32_t type;
  std::uint64_t config;
  // Nanoseconds for a clock, else events.
  std::uint64_t period;
  bool in_user_mode = true;
  bool in_kernel_mode = true;
  // Of its EventType.
  std::uint32_t number = 0;
  // It has no saves and no reads.
  Capture capture = {};
};

struct TracepointRequest {
  const TracepointFormat* format;
  // Of its EventType.
  std::uint32_t number;
  // Whether it is wanted even where it fires in a task that is not traced, as the end of an I/O
  // does. Such an event has the pid -1, the tid 0, and no capture.
  bool in_any_task = false;
  // An `argument` is a place among the format's fields.
  Capture capture = {};
};

// `size` bytes at `offset` in an event's registers or payload, plus `scale` times the register at
// `index_offset`.
struct Place {
  std::uint16_t offset;
  std::uint8_t size = sizeof(Word);
  std::uint8_t scale = 0;
  std::uint16_t index_offset = 0;
  // With these, what lies at `offset` is a pointer of the kernel's. The value lies that far from
  // where it points, or else the next pointer does.
  std::uint8_t kernel_load_count = 0;
  std::array<std::int32_t, 7> kernel_loads = {};
};

// The entry or the return of a kernel function.
struct FunctionSite {
  // For messages.
  std::string name;
  // In the BTF of the kernel, or of `module` unless that is null.
  std::uint32_t type_id;
  const fbt::KernelTypes* module;
  bool is_return;
  // How many words of the arguments, and of the result after them, its events need.
  std::size_t words = 0;
  // An `argument` is one of `places`, among those words.
  Capture capture = {};
  std::vector<Place> places = {};
};

// Why a thread waits at an instruction, until dtq has put probes in new code.
enum class Stop : std::uint8_t {
  none,
  // Its files may have changed, and none of their code has run yet.
  after_mapping,
  // It is about to fork, or to run another program.
  before_birth,
};

// An instruction in a program or a library.
struct UserSite {
  // For messages.
  std::string name;
  std::int32_t pid;
  // As dtq can open it.
  std::string path;
  // In the file.
  std::uint64_t offset;
  // A site that is a stop fires no probe, and has none of the rest.
  Stop stop = Stop::none;
  // The semaphore, if there is one, is counted up while the site is attached.
  std::uint64_t semaphore_offset = 0;
  // Whether it fires when the function that begins there returns.
  bool is_return = false;
  std::uint32_t id = 0;
  // An `argument` is one of `places`, in `user_regs_struct`.
  Capture capture = {};
  std::vector<Place> places = {};
};

struct NewSites {
  std::vector<UserSite> sites = {};
  // The addresses of semaphores in whose place the kernel counts up another. That happens anew
  // whenever a file with sites is mapped.
  std::vector<std::uint64_t> mistaken_semaphores = {};
  // Whether the sites with `is_return` that the process has so far must be detached first.
  bool replaces_returns = false;
  bool has_ended = false;
};

class SiteSource {
 public:
  // Those in the process's files that have not been given before.
  virtual NewSites find_new_sites(std::int32_t pid) = 0;
  // The next process with that id is another.
  virtual void forget(std::int32_t pid) = 0;

 protected:
  ~SiteSource() = default;
};

struct Request {
  // By `number`.
  std::vector<Wish> call_entries;
  std::vector<Wish> call_returns;
  // How many of a call's arguments are read.
  std::size_t call_arguments = 0;

  // Whether a call without a capture may be only counted, if all but its time is as in one before.
  bool may_tally_calls = false;
  // These events always come, as do task_found and task_renamed.
  Capture forks;
  Capture execs;
  Capture exits;

  Wish signals_sent;
  Wish signals_handled;
  // Both directions. The capture is of the thread that leaves.
  Wish switches;
  // Whether anything about the next thread is read at a switch.
  bool next_threads = false;
  // task_woken, and task_enqueued.
  Wish wakeups;
  std::vector<Sampler> samplers;
  std::vector<TracepointRequest> tracepoints;
  std::vector<FunctionSite> functions;

  // Null if there are no probes in processes. It is asked about `probed_processes` at the start,
  // and about any process that comes to a stop. A command has only `first_stops` until then.
  SiteSource* site_source = nullptr;
  std::vector<std::int32_t> probed_processes;
  std::vector<UserSite> first_stops;
  // Whether it is also asked about each new process and program.
  bool follows_children = false;

  // Whether the CPU of each event is read.
  bool cpus = false;
  bool credentials = false;
  // socket_seen, at the calls of socket_calls.h. BPF also tells of those that are open already.
  bool sockets = false;
  bool cgroups = false;
  // For code that is mapped during the run. The source itself looks up what was there before.
  bool mappings = false;

  // From the options.
  std::uint64_t buffer_size = 0;
  std::uint64_t copy_size = 0;
  std::uint64_t user_stack_size = 0;
  bool source_lines = false;
};

}  // namespace dtq::live
