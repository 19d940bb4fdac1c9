// What perf_event_open(2) gives to either back end: samples, mappings and switches.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "runtime/trace/formats/perf_data/record.h"
#include "runtime/trace/formats/perf_data/sample_layout.h"
#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/perf/counter.h"
#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/live/python/samples.h"
#include "runtime/trace/live/relief.h"

namespace dtq::live {

class PerfEvents {
 public:
  // Nothing if such an event can be opened on a task of one's own. Otherwise a phrase that follows
  // "needs", and names the privilege, the sysctl or the hardware.
  static std::optional<std::string> obstacle(std::uint32_t type, std::uint64_t config,
                                             bool in_kernel_mode);

  // Gives the request's samplers and mappings. With `with_switches` it also gives switched_out,
  // with a Departure and no capture, and switched_in. With `with_renames` it gives task_renamed. If
  // none of these is wanted it opens nothing. A command is watched from its execve on. The
  // request and the queue outlive it. Throws Error.
  //
  // Without `python`, it reads the Python frames of samples by itself.
  PerfEvents(const Target& target, const Request& request, EventQueue& queue,
             const Doorbell& doorbell, bool with_switches = false, bool with_renames = false,
             std::unique_ptr<python::Samples> python = nullptr);

  // For a back end that has only now learnt the names of the tasks.
  void drop_earlier_samples();

  // As in Backend.
  Time drain();

 private:
  // One for each sampler, in the request's order, and then one for all that is not a sample.
  struct Kind {
    std::string name;
    perf_event_attr attributes;
    perf::SampleLayout layout{attributes};
  };

  struct Cpu {
    int number;
    PerfRing ring;
    std::vector<FileDescriptor> counters = {};
    std::uint64_t lost_by_records = 0;
    std::uint64_t lost_and_reported = 0;
    // Records that the relief has taken from the ring, and the least room that it has found there.
    std::deque<std::string> kept = {};
    std::size_t least_room = SIZE_MAX;
    Time last_sample = 0;
    // A switched_out that may be dtq's own doing.
    std::optional<EventHeader> preemption = {};
  };

  // When a task last did these.
  struct Program {
    Time executed = 0;
    Time mapped = 0;
  };

  void add_sampler(const Sampler& sampler);
  void map_rings();
  bool try_to_map_rings(std::size_t size);
  void watch_trees();
  void watch(std::int32_t tid);
  int open_kind(std::size_t kind, std::int32_t tid, Cpu& cpu);
  void relieve();
  std::size_t consume(Cpu& cpu);
  void take(std::string_view bytes, Cpu& cpu);
  void add_sample(const perf::Record& record, EventHeader stamp, std::size_t kind);
  void add_other(const perf::Record& record, const EventHeader& stamp);
  bool hides_switch(const perf::Record& record, const EventHeader& stamp, Cpu& cpu);
  void tell_of_preemption(Cpu& cpu);
  bool is_duplicate(const EventHeader& stamp, std::size_t kind, std::uint64_t id);
  void judge_exit(const EventHeader& exit);
  void report_losses(Cpu& cpu, bool may_have_overflowed);

  Target target_;
  const Request* request_;
  EventQueue* queue_;
  bool with_renames_;
  std::vector<Kind> kinds_;
  std::size_t max_stack_copy_ = 0;
  Time first_sample_ = 0;
  bool is_ring_size_limited_ = false;
  // Elsewhere the ids 0 also stand for every task outside the namespace.
  bool can_tell_idle_ = is_in_first_pid_namespace();
  std::vector<Cpu> cpus_;
  std::unordered_map<std::uint64_t, std::size_t> kinds_by_id_;
  std::unordered_map<std::int32_t, Program> programs_;
  std::vector<EventHeader> exits_;
  // A thread that was born while the events were being opened may have inherited them as well as
  // been given its own. For each tid, kind and CPU, only the first id to be seen counts.
  bool may_have_duplicates_ = false;
  std::map<std::int32_t, std::map<std::pair<std::size_t, int>, std::uint64_t>> chosen_ids_;
  // Set if any samples have user stacks. It uses the rings, and so must go first.
  std::unique_ptr<python::Samples> python_;
  // For the rings, and what is kept of them.
  std::mutex mutex_;
  std::optional<Relief> relief_;
};

}  // namespace dtq::live
