// An event that children inherit can have a ring only if it is bound to one CPU. So each kind of
// event is opened for every thread that is there and every CPU, and all the events of a CPU write
// to one ring.
#include "runtime/trace/live/perf/perf_events.h"

#include <fmt/core.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <bit>
#include <cerrno>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "runtime/base/clock.h"
#include "runtime/base/error.h"
#include "runtime/trace/live/perf/counter.h"
#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/live/perf/records.h"
#include "runtime/trace/live/perf/ring.h"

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

bool raise_descriptor_limit() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur == limit.rlim_max) {
    return false;
  }
  limit.rlim_cur = limit.rlim_max;
  return setrlimit(RLIMIT_NOFILE, &limit) == 0;
}

}  // namespace

class PerfEvents::Session {
 public:
  Session(const Target& target, const Request& request, EventQueue& queue, bool with_switches,
          bool with_renames);

  void drain();
  int doorbell() const { return doorbell_.get(); }

 private:
  // One for each sampler, in the request's order, and then one for all that is not a sample.
  struct Kind {
    std::string name;
    perf_event_attr attributes;
  };

  struct Cpu {
    Cpu(int cpu, FileDescriptor owner, std::size_t size)
        : number(cpu), ring(std::move(owner), size) {}

    int number;
    PerfRing ring;
    std::vector<FileDescriptor> counters;
    std::uint64_t lost_by_records = 0;
    std::uint64_t lost_and_reported = 0;
  };

  // When a task last did these.
  struct Program {
    Time executed = 0;
    Time mapped = 0;
  };

  void add_sampler(const Sampler& sampler);
  void map_rings();
  bool try_to_map_rings(std::size_t size);
  void watch_tree(std::int32_t pid);
  void watch(std::int32_t tid);
  int open_kind(std::size_t kind, std::int32_t tid, Cpu& cpu);

  void take(PerfRecord record, Cpu& cpu);
  bool is_duplicate(const PerfRecord& record, std::size_t kind);
  void follow_programs(const PerfRecord& record);
  void judge_exit(const EventHeader& exit);
  void report_losses(Cpu& cpu, bool may_have_overflowed);

  Target target_;
  const Request* request_;
  EventQueue* queue_;
  bool with_renames_;
  std::vector<Kind> kinds_;
  std::size_t max_record_size_ = max_plain_record_size;
  bool is_ring_size_limited_ = false;
  // Elsewhere the ids 0 also stand for every task outside the namespace.
  bool can_tell_idle_ = is_in_first_pid_namespace();
  std::deque<Cpu> cpus_;
  FileDescriptor doorbell_{epoll_create1(EPOLL_CLOEXEC)};
  std::unordered_map<std::uint64_t, std::size_t> kinds_by_id_;
  std::unordered_map<std::int32_t, Program> programs_;
  std::vector<EventHeader> exits_;

  // A thread that was born while the events were being opened may have inherited them as well as
  // been given its own. For each tid, kind and CPU, only the first id to be seen counts.
  bool may_have_duplicates_ = false;
  std::map<std::int32_t, std::map<std::pair<std::size_t, int>, std::uint64_t>> chosen_ids_;
};

PerfEvents::Session::Session(const Target& target, const Request& request, EventQueue& queue,
                             bool with_switches, bool with_renames)
    : target_(target), request_(&request), queue_(&queue), with_renames_(with_renames) {
  for (const Sampler& sampler : request.samplers) {
    add_sampler(sampler);
  }
  perf_event_attr others = dummy_attributes();
  others.mmap = others.mmap2 = request.mappings || target.pid ? 1 : 0;
  others.comm = others.comm_exec = with_renames || target.pid ? 1 : 0;
  others.context_switch = with_switches ? 1 : 0;
  kinds_.push_back({with_switches ? "the sched provider" : "following processes", others});
  map_rings();
  if (target.pid && target.command == nullptr) {
    watch_tree(*target.pid);
  } else {
    watch(target.pid.value_or(any_task));
  }
}

void PerfEvents::Session::add_sampler(const Sampler& sampler) {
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
  max_record_size_ =
      std::max(max_record_size_, max_plain_record_size + attributes.sample_stack_user);
  kinds_.push_back({sampler.name, attributes});
}

void PerfEvents::Session::map_rings() {
  const bool has_stacks = max_record_size_ > max_plain_record_size;
  const std::size_t least = std::bit_ceil(2 * max_record_size_);
  std::size_t size = has_stacks ? ring_size_with_stacks : plain_ring_size;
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
  for (const Cpu& cpu : cpus_) {
    epoll_event interest = {EPOLLIN, {}};
    epoll_ctl(doorbell_.get(), EPOLL_CTL_ADD, cpu.ring.fd(), &interest);
  }
}

// A ring belongs to an event of dtq's own that is never enabled, since that of a traced thread
// would hang up when the thread ends.
bool PerfEvents::Session::try_to_map_rings(std::size_t size) {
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
    if (cpus_.emplace_back(cpu, std::move(owner), size).ring) {
      continue;
    }
    if (errno != ENODEV) {
      return false;
    }
    cpus_.pop_back();  // it is offline
  }
  return true;
}

void PerfEvents::Session::watch_tree(std::int32_t pid) {
  std::set<std::int32_t> watched;
  for (int pass = 0; pass < max_passes; ++pass) {
    const std::size_t count = watched.size();
    for (const TaskId& task : list_process_tree(pid)) {
      if (watched.insert(task.tid).second) {
        watch(task.tid);
      }
    }
    if (watched.size() == count) {
      return;
    }
    may_have_duplicates_ = pass > 0;
  }
}

void PerfEvents::Session::watch(std::int32_t tid) {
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
int PerfEvents::Session::open_kind(std::size_t kind, std::int32_t tid, Cpu& cpu) {
  perf_event_attr attributes = kinds_[kind].attributes;
  attributes.inherit = tid != any_task ? 1 : 0;
  attributes.disabled = attributes.enable_on_exec = target_.command != nullptr ? 1 : 0;
  FileDescriptor counter = open_counter(attributes, tid, cpu.number);
  std::uint64_t id = 0;
  if (!counter || ioctl(counter.get(), PERF_EVENT_IOC_ID, &id) != 0 ||
      ioctl(counter.get(), PERF_EVENT_IOC_SET_OUTPUT, cpu.ring.fd()) != 0) {
    return errno;
  }
  kinds_by_id_[id] = kind;
  cpu.counters.push_back(std::move(counter));
  return 0;
}

void PerfEvents::Session::drain() {
  // What a task did before its exit may be in a ring that had been read by then.
  do {
    const std::vector<EventHeader> exits = std::exchange(exits_, {});
    for (Cpu& cpu : cpus_) {
      const std::size_t least_room =
          cpu.ring.consume([&](std::string_view bytes) { take({bytes, cpu.number}, cpu); });
      report_losses(cpu, least_room <= max_record_size_);
    }
    for (const EventHeader& exit : exits) {
      judge_exit(exit);
    }
  } while (!exits_.empty());
}

void PerfEvents::Session::take(PerfRecord record, Cpu& cpu) {
  if (record.type == PERF_RECORD_LOST) {
    cpu.lost_by_records += lost_count(record);
    return;
  }
  const std::size_t kind = kinds_by_id_[record.counter_id];
  if (record.type == PERF_RECORD_THROTTLE) {
    queue_->report_lost(0, fmt::format("the kernel throttled {}; sample less often, or raise "
                                       "kernel.perf_event_max_sample_rate",
                                       kinds_[kind].name));
    return;
  }
  // A task that has been reaped runs on for a moment, with the ids -1.
  const bool is_visible = record.event.tid > 0 || (record.event.tid == 0 && can_tell_idle_);
  if (!is_visible || (may_have_duplicates_ && is_duplicate(record, kind))) {
    return;
  }
  if (target_.pid) {
    follow_programs(record);
  }
  switch (record.type) {
    case PERF_RECORD_SAMPLE:
      record.event.number = static_cast<__u16>(kind);
      add_sample(record, request_->samplers[kind].capture, *queue_);
      break;
    case PERF_RECORD_MMAP2:
      if (request_->mappings) {
        add_mapping(record, *queue_);
      }
      break;
    case PERF_RECORD_COMM:
      // The name that an exec gives comes with task_executed.
      if (with_renames_ && !record.is_of_exec()) {
        add_rename(record, *queue_);
      }
      break;
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
      add_switch(record, *queue_);
      break;
    default:
      break;
  }
}

bool PerfEvents::Session::is_duplicate(const PerfRecord& record, std::size_t kind) {
  if (record.type == PERF_RECORD_EXIT) {
    chosen_ids_.erase(record.event.tid);
    return false;
  }
  auto& ids = chosen_ids_[record.event.tid];
  const auto chosen = ids.try_emplace({kind, record.event.cpu}, record.counter_id).first;
  return chosen->second != record.counter_id;
}

void PerfEvents::Session::follow_programs(const PerfRecord& record) {
  if (record.type == PERF_RECORD_EXIT) {
    exits_.push_back(record.event);
  } else if (record.is_of_exec() || record.type == PERF_RECORD_MMAP2) {
    Program& program = programs_[record.event.tid];
    Time& last = record.is_of_exec() ? program.executed : program.mapped;
    last = std::max<Time>(last, record.event.time);
  }
}

// The kernel takes a task's events away when it runs a set-user-ID or an unreadable program. That
// looks like an exit between the exec's renaming and its first mapping.
void PerfEvents::Session::judge_exit(const EventHeader& exit) {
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
void PerfEvents::Session::report_losses(Cpu& cpu, bool may_have_overflowed) {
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

PerfEvents::PerfEvents(const Target& target, const Request& request, EventQueue& queue,
                       bool with_switches, bool with_renames) {
  if (!request.samplers.empty() || request.mappings || with_switches || with_renames) {
    session_ = std::make_unique<Session>(target, request, queue, with_switches, with_renames);
  }
}

PerfEvents::~PerfEvents() = default;

Time PerfEvents::drain() {
  const Time now = read_clock(CLOCK_MONOTONIC);
  if (!session_) {
    return now;
  }
  session_->drain();
  return now - slack;
}

int PerfEvents::doorbell() const {
  return session_ ? session_->doorbell() : -1;
}

}  // namespace dtq::live
