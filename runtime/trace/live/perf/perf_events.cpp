#include "runtime/trace/live/perf/perf_events.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <cerrno>
#include <set>

#include "runtime/abi/program.h"
#include "runtime/base/clock.h"
#include "runtime/base/error.h"
#include "runtime/base/input/byte_stream.h"
#include "runtime/base/input/cursor.h"
#include "runtime/trace/formats/perf_data/description.h"
#include "runtime/trace/formats/perf_data/task_records.h"
#include "runtime/trace/live/python/unprivileged_samples.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/notice.h"

// An event that children inherit can have a ring only if it is bound to one CPU. So each kind of
// event is opened for every thread that is there and every CPU, and all the events of a CPU write
// to one ring.
namespace dtq::live {
namespace {

// The kernel takes a record's time just before it writes the record, and is not preempted in
// between. A hypervisor may still take the CPU away.
constexpr Time slack = 20'000'000;

// What kernel.perf_event_mlock_kb gives every user by default, for each CPU.
constexpr std::size_t plain_ring_size = std::size_t{512} << 10;
constexpr std::size_t ring_size_with_stacks = std::size_t{4} << 20;
constexpr std::size_t max_ring_size = std::size_t{1} << 30;
// The most that a record takes besides a user stack: a path, or a call chain.
constexpr std::size_t max_plain_record_size = 4096 + 256;

// A thread that one pass over /proc misses was forked by one that had no events yet, so each
// further pass is needed only if a whole generation has been born during the last.
constexpr int max_passes = 8;

}  // namespace

PerfEvents::PerfEvents(const Target& target, const Request& request, EventQueue& queue,
                       const Doorbell& doorbell, bool with_switches, bool with_renames,
                       std::unique_ptr<python::Samples> python)
    : target_(target), request_(&request), queue_(&queue), with_renames_(with_renames) {
  if (request.samplers.empty() && !request.mappings && !with_switches && !with_renames) {
    return;
  }
  for (const Sampler& sampler : request.samplers) {
    add_sampler(sampler);
  }
  if (max_stack_copy_ > 0) {
    python_ = python ? std::move(python)
                     : std::make_unique<python::UnprivilegedSamples>(request, queue.report());
  }
  perf_event_attr others = dummy_attributes();
  others.mmap = others.mmap2 = request.mappings || target.pid ? 1 : 0;
  others.comm = others.comm_exec = with_renames || target.pid ? 1 : 0;
  others.context_switch = with_switches ? 1 : 0;
  kinds_.push_back({with_switches ? "the sched provider" : "following processes", others});
  map_rings();
  for (const Cpu& cpu : cpus_) {
    doorbell.listen_to(cpu.ring.fd());
  }
  if (target.pid && target.command == nullptr) {
    watch_trees();
  } else {
    watch(target.pid.value_or(any_task));
  }
  if (max_stack_copy_ > 0) {
    relief_.emplace(mutex_, std::chrono::milliseconds(5), [this] { relieve(); });
  }
}

void PerfEvents::relieve() {
  for (Cpu& cpu : cpus_) {
    if (cpu.ring.is_filling() &&
        cpu.kept.size() * max_stack_copy_ < Relief::most_bytes / cpus_.size()) {
      const std::size_t room =
          cpu.ring.consume([&](std::string_view bytes) { cpu.kept.emplace_back(bytes); });
      cpu.least_room = std::min(cpu.least_room, room);
    }
  }
}

// Gives the least room that the ring has had.
std::size_t PerfEvents::consume(Cpu& cpu) {
  const std::scoped_lock lock(mutex_);
  for (; !cpu.kept.empty(); cpu.kept.pop_front()) {
    take(cpu.kept.front(), cpu);
  }
  const std::size_t room = cpu.ring.consume([&](std::string_view bytes) { take(bytes, cpu); });
  return std::min(room, std::exchange(cpu.least_room, SIZE_MAX));
}

void PerfEvents::add_sampler(const Sampler& sampler) {
  perf_event_attr attributes = sampler_attributes(sampler, request_->user_stack_size);
  if (sampler.in_user_mode && sampler.in_kernel_mode &&
      !obstacle(sampler.type, sampler.config, false)) {
    if (const auto need = obstacle(sampler.type, sampler.config, true)) {
      attributes.exclude_kernel = 1;
      queue_->report().add_notice(Notice::remark(
          "user-mode-only", "{} fires only in user mode; in the kernel too, it needs {}",
          sampler.name, *need));
    }
  }
  max_stack_copy_ = std::max<std::size_t>(max_stack_copy_, attributes.sample_stack_user);
  kinds_.push_back({sampler.name, attributes});
}

void PerfEvents::map_rings() {
  const std::size_t least = std::bit_ceil(2 * (max_plain_record_size + max_stack_copy_));
  std::size_t size = max_stack_copy_ > 0 ? ring_size_with_stacks : plain_ring_size;
  if (request_->buffer_size != 0) {
    size = std::bit_ceil(std::clamp<std::size_t>(request_->buffer_size, least, max_ring_size));
  }
  for (; !try_to_map_rings(size); size /= 2) {
    is_ring_size_limited_ = true;
    if (size <= least) {
      throw Error(
          fmt::format("{} needs {} KiB of locked memory for each CPU; raise `ulimit -l` or "
                      "kernel.perf_event_mlock_kb",
                      kinds_.front().name, least >> 10));
    }
  }
}

// A ring belongs to an event of dtq's own that is never enabled, since that of a traced thread
// would hang up when the thread ends.
bool PerfEvents::try_to_map_rings(std::size_t size) {
  perf_event_attr attributes = dummy_attributes();
  attributes.disabled = 1;
  cpus_.clear();
  const int count = get_nprocs_conf();
  for (int cpu = 0; cpu < count; ++cpu) {
    FileDescriptor owner = open_counter(attributes, own_task, cpu);
    if (!owner) {
      const std::string need = explain_refusal(errno, attributes, own_task);
      throw Error(fmt::format("{} needs {}", kinds_.front().name, need));
    }
    if (PerfRing ring(std::move(owner), size); ring) {
      cpus_.push_back({cpu, std::move(ring)});
    } else if (errno != ENODEV) {  // which means that the CPU is offline
      return false;
    }
  }
  return true;
}

void PerfEvents::watch_trees() {
  std::set<std::int32_t> watched;
  for (int pass = 0; pass < max_passes; ++pass) {
    const std::size_t count = watched.size();
    std::vector<TaskId> tasks;
    for (const std::int32_t root : target_.roots()) {
      std::ranges::copy(list_process_tree(root), std::back_inserter(tasks));
    }
    for (const TaskId& task : tasks) {
      if (watched.insert(task.tid).second) {
        watch(task.tid);
        if (python_) {
          python_->examine(task);
        }
      }
    }
    if (watched.size() == count) {
      return;
    }
    may_have_duplicates_ = pass > 0;
  }
}

void PerfEvents::watch(std::int32_t tid) {
  for (Cpu& cpu : cpus_) {
    for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
      int error = open_kind(kind, tid, cpu);
      if (error == EMFILE && raise_descriptor_limit()) {
        error = open_kind(kind, tid, cpu);
      }
      // The thread has ended, or the CPU is offline.
      if (error == 0 || error == ESRCH || (error == ENODEV && tid == any_task)) {
        continue;
      }
      // The kernel hands it down only once some controller has been enabled above the group.
      if (error == ENOENT && target_.cgroup && kinds_[kind].attributes.type == PERF_TYPE_SOFTWARE) {
        throw Error(fmt::format(
            "{} needs the cgroup to have the perf_event controller; enable any controller in "
            "cgroup.subtree_control at the root of the cgroup2 file system, or use -p",
            kinds_[kind].name));
      }
      const std::string message = fmt::format("{} needs {}", kinds_[kind].name,
                                              explain_refusal(error, kinds_[kind].attributes, tid));
      if (error != EACCES || tid == target_.pid.value_or(any_task)) {
        throw Error(message);
      }
      queue_->report_lost(0, message);
      return;
    }
  }
}

// Returns errno, or 0.
int PerfEvents::open_kind(std::size_t kind, std::int32_t tid, Cpu& cpu) {
  perf_event_attr attributes = kinds_[kind].attributes;
  attributes.inherit = tid != any_task ? 1 : 0;
  attributes.disabled = attributes.enable_on_exec = target_.command != nullptr ? 1 : 0;
  const FileDescriptor group(
      target_.cgroup ? open(target_.cgroup->folder.c_str(), O_RDONLY | O_CLOEXEC) : -1);
  FileDescriptor counter = open_counter(attributes, target_.cgroup ? group.get() : tid, cpu.number,
                                        target_.cgroup.has_value());
  std::uint64_t id = 0;
  if (!counter || ioctl(counter.get(), PERF_EVENT_IOC_ID, &id) != 0 ||
      ioctl(counter.get(), PERF_EVENT_IOC_SET_OUTPUT, cpu.ring.fd()) != 0) {
    return errno;
  }
  kinds_by_id_[id] = kind;
  if (attributes.sample_stack_user > 0) {
    python_->watch({counter.get(), id, cpu.number, &cpu.ring, &kinds_[kind].layout});
  }
  cpu.counters.push_back(std::move(counter));
  return 0;
}

void PerfEvents::drop_earlier_samples() {
  first_sample_ = read_clock(CLOCK_MONOTONIC);
}

Time PerfEvents::drain() {
  const Time now = read_clock(CLOCK_MONOTONIC);
  // What a task did before its exit may be in a ring that had been read by then.
  do {
    const std::vector<EventHeader> exits = std::exchange(exits_, {});
    for (Cpu& cpu : cpus_) {
      const std::size_t least_room = consume(cpu);
      tell_of_preemption(cpu);
      report_losses(cpu, least_room <= max_plain_record_size + max_stack_copy_);
    }
    for (const EventHeader& exit : exits) {
      judge_exit(exit);
    }
  } while (!exits_.empty());
  if (python_) {
    python_->settle(now);
  }
  return cpus_.empty() ? now : now - slack;
}

void PerfEvents::take(std::string_view bytes, Cpu& cpu) {
  const auto header = load<perf_event_header>(bytes);
  const perf::Record record = {header.type, header.misc, bytes.substr(sizeof header)};
  if (record.type == PERF_RECORD_LOST) {
    cpu.lost_by_records += load<std::uint64_t>(record.body, sizeof(Word));
    return;
  }
  // The id begins a sample, and ends any other record. It is that of the event that was opened,
  // even if an inherited copy of it wrote the record.
  const bool is_sample = record.type == PERF_RECORD_SAMPLE;
  const auto id =
      load<std::uint64_t>(record.body, is_sample ? 0 : record.body.size() - sizeof(Word));
  const std::size_t kind = kinds_by_id_[id];
  if (record.type == PERF_RECORD_THROTTLE) {
    queue_->report_lost(0, fmt::format("the kernel throttled {}; sample less often, or raise "
                                       "kernel.perf_event_max_sample_rate",
                                       kinds_[kind].name));
    return;
  }
  const perf::SampleLayout& layout = kinds_[kind].layout;
  EventHeader stamp = is_sample ? layout.stamp(record.body) : layout.trailer_stamp(record.body);
  stamp.cpu = cpu.number;
  // A task that has been reaped runs on for a moment, with the ids -1.
  if (stamp.tid < 0 || (stamp.tid == 0 && !can_tell_idle_)) {
    return;
  }
  if (record.type == PERF_RECORD_EXIT) {
    chosen_ids_.erase(stamp.tid);
  } else if (is_duplicate(stamp, kind, id)) {
    return;
  }
  if (is_sample) {
    cpu.last_sample = stamp.time;
    add_sample(record, stamp, kind);
  } else if (record.type != PERF_RECORD_SWITCH || !hides_switch(record, stamp, cpu)) {
    add_other(record, stamp);
  }
}

void PerfEvents::add_sample(const perf::Record& record, EventHeader stamp, std::size_t kind) {
  const Sampler& sampler = request_->samplers[kind];
  const perf::SampleLayout& layout = kinds_[kind].layout;
  EventBlock& events = queue_->block();
  const int mode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
  stamp.flags = mode == PERF_RECORD_MISC_KERNEL ? in_kernel_mode : 0;
  // Only the program counter and the address: the period is the sampler's.
  perf::Measures measures;
  const std::span<const Word> words = layout.measure(record.body, measures).first(measure_period);
  // This may add other events.
  const std::string python_frames =
      sampler.capture.user_stack ? python_->take_frames(stamp, measures.ip) : "";
  if (stamp.time < first_sample_) {
    return;
  }
  events.add(stamp.as(counter_sampled, sampler.number), words);
  if (!python_frames.empty()) {
    queue_->add_parts_of(Event(python_frames.data()));
  }

  const perf::StackParts stacks = layout.stack_parts(record.body);
  // The chain has only the kernel's part, which begins with a marker.
  if (!stacks.call_chain.empty()) {
    events.add_part({kernel_stack_part, stacks.call_chain.substr(sizeof(Word))});
  }
  // A kernel thread has none.
  if (!stacks.registers.empty()) {
    const std::uint64_t mask = kinds_[kind].attributes.sample_regs_user;
    events.add_part({sampled_registers_part, stacks.registers, mask, stacks.is_narrow});
    events.add_part({user_stack_part, stacks.copy, 0, stacks.is_cut});
  }
}

void PerfEvents::add_other(const perf::Record& record, const EventHeader& stamp) {
  const bool is_name = record.type == PERF_RECORD_COMM;
  const bool is_exec = is_name && (record.misc & PERF_RECORD_MISC_COMM_EXEC) != 0;
  const bool is_mapping = record.type == PERF_RECORD_MMAP2;
  if (target_.pid && record.type == PERF_RECORD_EXIT) {
    exits_.push_back(stamp);
  } else if (target_.pid && (is_exec || is_mapping)) {
    Program& program = programs_[stamp.tid];
    Time& last = is_exec ? program.executed : program.mapped;
    last = std::max(last, stamp.time);
  }
  if (python_ && is_mapping) {
    python_->note_code(stamp.pid, until_nul(perf::mapped_file_of(record)));
  } else if (python_ && (is_exec || (record.type == PERF_RECORD_EXIT && stamp.pid == stamp.tid))) {
    python_->note_end(stamp.pid);
  }
  // The name that an exec gives comes with task_executed.
  if (record.type == PERF_RECORD_SWITCH || (is_mapping && request_->mappings) ||
      (is_name && !is_exec && with_renames_)) {
    static const perf::Description no_build_ids;
    perf::add_task_event(record, stamp, false, no_build_ids, queue_->block());
  }
}

// A thread that leaves its CPU just after a sample, and is soon back, has made way for a CpuReader.
bool PerfEvents::hides_switch(const perf::Record& record, const EventHeader& stamp, Cpu& cpu) {
  constexpr Time longest_reading = 500'000;
  if (cpu.preemption && cpu.preemption->tid == stamp.tid &&
      (record.misc & PERF_RECORD_MISC_SWITCH_OUT) == 0 &&
      stamp.time - cpu.preemption->time < longest_reading) {
    cpu.preemption.reset();
    return true;
  }
  tell_of_preemption(cpu);
  if (python_ && python_->preempts() && (record.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0 &&
      stamp.time - cpu.last_sample < python::CpuReader::longest_delay) {
    cpu.preemption = stamp.as(switched_out);
  }
  return cpu.preemption.has_value();
}

void PerfEvents::tell_of_preemption(Cpu& cpu) {
  if (const auto preemption = std::exchange(cpu.preemption, std::nullopt)) {
    queue_->block().add(*preemption, {departure_preempted});
  }
}

bool PerfEvents::is_duplicate(const EventHeader& stamp, std::size_t kind, std::uint64_t id) {
  return may_have_duplicates_ &&
         chosen_ids_[stamp.tid].try_emplace({kind, stamp.cpu}, id).first->second != id;
}

// The kernel takes a task's events away when it runs a set-user-ID or an unreadable program. That
// looks like an exit between the exec's renaming and its first mapping.
void PerfEvents::judge_exit(const EventHeader& exit) {
  const Program program = programs_[exit.tid];
  // A thread that calls exec takes over the id of the first.
  if (program.executed > exit.time) {
    return;
  }
  programs_.erase(exit.tid);
  if (program.executed > program.mapped) {
    queue_->report_lost(0,
                        "the kernel takes perf events away from a process that runs a set-user-ID "
                        "or an unreadable program; trace the whole system");
  }
}

// The kernel tells of a loss only along with the next record that fits, and there may be none.
void PerfEvents::report_losses(Cpu& cpu, bool may_have_overflowed) {
  std::uint64_t lost_by_counters = 0;
  if (may_have_overflowed) {
    for (const FileDescriptor& counter : cpu.counters) {
      lost_by_counters += read_lost_count(counter);
    }
  }
  const std::uint64_t lost = std::max(cpu.lost_by_records, lost_by_counters);
  if (lost > cpu.lost_and_reported) {
    const std::uint64_t news = lost - std::exchange(cpu.lost_and_reported, lost);
    queue_->report_lost(news, is_ring_size_limited_ ? "a buffer was full; raise `ulimit -l`"
                                                    : "a buffer was full; raise -b");
  }
}

std::optional<std::string> PerfEvents::obstacle(std::uint32_t type, std::uint64_t config,
                                                bool in_kernel_mode) {
  const Sampler sampler = {"", type, config, 1'000'000, true, in_kernel_mode};
  perf_event_attr attributes = sampler_attributes(sampler, 0);
  attributes.disabled = 1;
  if (open_counter(attributes, own_task, -1)) {
    return std::nullopt;
  }
  return explain_refusal(errno, attributes, own_task);
}

}  // namespace dtq::live
