#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>
#include <csignal>
#include <cstring>
#include <set>
#include <thread>

#include "runtime/base/clock.h"
#include "runtime/base/error.h"
#include "runtime/base/input/byte_stream.h"
#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/bpf/attachments.h"
#include "runtime/trace/live/bpf/probed_processes.h"
#include "runtime/trace/live/bpf/record_reader.h"
#include "runtime/trace/live/fbt/function_programs.h"
#include "runtime/trace/live/perf/perf_events.h"

namespace dtq::live::bpf {
namespace {

constexpr std::size_t megabyte = 1 << 20;

bool wants_any(const std::vector<Wish>& wishes) {
  return std::ranges::any_of(wishes, &Wish::has_value);
}

bool wants_calls(const Request& request) {
  return wants_any(request.call_entries) || wants_any(request.call_returns);
}

bool has_user_probes(const Request& request) {
  return request.site_source != nullptr;
}

// Whether events can come fast enough to fill the rings. Samples have rings of their own.
bool is_busy(const Request& request) {
  return wants_calls(request) || request.switches || request.wakeups ||
         !request.tracepoints.empty() || !request.functions.empty() || has_user_probes(request);
}

bool samples_user_stacks(const Request& request) {
  return std::ranges::any_of(request.samplers,
                             [](const Sampler& sampler) { return sampler.capture.user_stack; });
}

// A CPU can write some hundred megabytes a second, and dtq may have to wait its turn.
std::size_t ring_size_for(const Request& request) {
  if (request.buffer_size != 0) {
    return std::bit_ceil(std::max<std::size_t>(request.buffer_size, 64 << 10));
  }
  const std::size_t share = 256 * megabyte / libbpf_num_possible_cpus();
  return is_busy(request) ? std::clamp(std::bit_floor(share), 2 * megabyte, 16 * megabyte)
                          : 2 * megabyte;
}

// For the tests: as if the kernel lacked that program, or could not count.
bool is_left_out(std::string_view part) {
  const char* name = std::getenv("DTQ_BPF_WITHOUT");
  return name != nullptr && name == part;
}

bool tallies_calls(const Request& request) {
  return request.may_tally_calls && !is_left_out("tallies") && wants_calls(request);
}

// Lets the calling thread keep up with those whose events it reads, as far as that is allowed. The
// commands of system() do not inherit it.
class RaisedPriority {
 public:
  RaisedPriority() : former_(getpriority(PRIO_PROCESS, 0)) {
    const sched_param none = {};
    if (sched_getscheduler(0) == SCHED_OTHER) {
      sched_setscheduler(0, SCHED_OTHER | SCHED_RESET_ON_FORK, &none);
      setpriority(PRIO_PROCESS, 0, former_ - 10);
    }
  }
  RaisedPriority(const RaisedPriority&) = delete;
  RaisedPriority& operator=(const RaisedPriority&) = delete;
  ~RaisedPriority() { setpriority(PRIO_PROCESS, 0, former_); }

 private:
  int former_;
};

class BpfBackend final : public Backend {
 public:
  BpfBackend(const Target& target, const Request& request, EventQueue& queue);
  ~BpfBackend() override;

  Time drain() override;
  void finish() override;
  bool has_ended() const override {
    return target_.pid && std::atomic_ref(programs_->shared().living_tasks) <= 0;
  }

 private:
  Settings make_settings();
  void choose_hooks(const Settings& settings);
  void load(const Settings& settings);
  void make_rings();
  void find_tasks();
  void tell_of_losses();
  std::set<pid_t> list_living() const;
  void signal_living(int signal) const;

  Target target_;
  const Request* request_;
  EventQueue* queue_;
  bool tallies_calls_ = tallies_calls(*request_);
  RecipeBook recipes_;
  std::vector<std::uint16_t> tracepoint_recipes_;
  // The programs that are attached by their sections' names, in that order.
  std::vector<std::string> hooks_;
  std::optional<FunctionPrograms> functions_;
  std::optional<Programs> programs_;
  std::optional<ProbedProcesses> probed_processes_;
  RecordReader reader_;
  std::optional<Ring> doorbell_ring_;
  std::optional<PerfEvents> perf_events_;
  std::optional<RaisedPriority> priority_;
  std::uint64_t skipped_runs_ = 0;
};

BpfBackend::~BpfBackend() {
  reader_.stop_relief();
  if (target_.command == nullptr) {
    return;
  }
  using namespace std::chrono_literals;
  probed_processes_.reset();
  signal_living(SIGTERM);
  // A process may fork as it is killed, hence the repeats.
  for (int turn = 0; turn < 1100 && !has_ended(); ++turn) {
    std::this_thread::sleep_for(1ms);
    if (turn >= 1000) {
      signal_living(SIGKILL);
    }
  }
}

std::set<pid_t> BpfBackend::list_living() const {
  const int tasks = programs_->map("tasks");
  std::set<pid_t> processes;
  std::uint64_t key = 0;
  for (int status = bpf_map_get_next_key(tasks, nullptr, &key); status == 0;
       status = bpf_map_get_next_key(tasks, &key, &key)) {
    Task task = {};
    if (bpf_map_lookup_elem(tasks, &key, &task) == 0 && task.is_living != 0 && task.pid > 0 &&
        task.is_own == 0) {
      processes.insert(task.pid);
    }
  }
  return processes;
}

void BpfBackend::signal_living(int signal) const {
  for (const pid_t pid : list_living()) {
    kill(pid, signal);
  }
}

Settings BpfBackend::make_settings() {
  const Request& request = *request_;
  Settings settings = {};
  settings.cgroup = target_.cgroup ? target_.cgroup->id : 0;
  settings.has_roots = target_.pid.has_value();
  settings.is_command = target_.command != nullptr;
  settings.call_arguments = request.call_arguments;
  settings.copy_size = request.copy_size;
  settings.user_stack_size = request.user_stack_size;
  settings.source_lines = request.source_lines;
  settings.doorbell_bytes = std::min(ring_size_for(request) / 8, megabyte);
  settings.credentials = request.credentials;
  settings.cgroups = request.cgroups;
  settings.follows_children = request.follows_children;
  settings.next_threads = request.next_threads;
  settings.tallies_calls = tallies_calls_;

  for (std::size_t number = 0; number < request.call_entries.size(); ++number) {
    const Wish& entry = request.call_entries[number];
    settings.call_entries[number] = recipes_.add_entry(entry, number >= narrow_calls);
    settings.call_returns[number] = recipes_.add_return(request.call_returns[number]);
    if (const Wish& wish = request.call_returns[number]; wish && number < narrow_calls) {
      settings.needs_failure[number] = wish->needs_failure;
    }
    settings.has_entry_reads |= entry && !entry->reads.empty();
  }
  settings.forks = recipes_.add(request.forks);
  settings.execs = recipes_.add(request.execs);
  settings.exits = recipes_.add(request.exits);
  settings.signals_sent = recipes_.add(request.signals_sent);
  settings.signals_handled = recipes_.add(request.signals_handled);
  settings.switches = recipes_.add(request.switches);
  settings.wakeups = recipes_.add(request.wakeups);
  if (request.tracepoints.size() > most_tracepoints) {
    throw Error(fmt::format("at most {} tracepoints can be traced at once", +most_tracepoints));
  }
  for (const TracepointRequest& tracepoint : request.tracepoints) {
    tracepoint_recipes_.push_back(recipes_.add(tracepoint));
  }
  if (!request.functions.empty()) {
    functions_.emplace(request.functions, recipes_, settings);
  }
  // Sites that are yet to be found may need anything.
  settings.has_steps = recipes_.has_steps() || has_user_probes(request);
  settings.has_stacks =
      recipes_.has_stacks() || has_user_probes(request) || samples_user_stacks(request);
  return settings;
}

// What ends a thing is attached before what begins it.
void BpfBackend::choose_hooks(const Settings& settings) {
  const Request& request = *request_;
  const auto add_if = [&](bool is_needed, std::initializer_list<const char*> names) {
    if (is_needed) {
      hooks_.insert(hooks_.end(), names.begin(), names.end());
    }
  };
  const KernelFeatures features = KernelFeatures::of_running_kernel();
  const bool reads = settings.has_entry_reads != 0;
  add_if(true, {"on_free", "on_exit", "on_exec", "on_rename", "on_fork"});
  add_if(request.sockets, {"on_socket_call"});
  add_if(settings.cgroup != 0 || request.cgroups, {"on_move"});
  // Each makes up for what the kernel does not tell the other.
  const bool has_calls = wants_calls(request);
  add_if(has_calls, {"on_call_return"});
  add_if(reads && features.prepare_exec, {"on_prepare_exec"});
  add_if(reads && features.may_sleep_in_calls, {"touch_call_memory"});
  add_if(has_calls, {"on_call_entry"});
  add_if(request.signals_sent.has_value(), {"on_signal_sent"});
  add_if(request.signals_handled.has_value(), {"on_signal_handled"});
  add_if(request.switches.has_value(), {"on_switch"});
  add_if(request.wakeups.has_value(), {"on_waking", "on_wakeup", "on_first_wakeup"});
  std::erase_if(hooks_, is_left_out);
}

void BpfBackend::load(const Settings& settings) {
  std::vector<std::string> names = hooks_;
  names.emplace_back("find_tasks");
  if (request_->sockets) {
    names.emplace_back("find_sockets");
  }
  if (!request_->tracepoints.empty()) {
    names.emplace_back("on_tracepoint");
  }
  if (has_user_probes(*request_)) {
    names.insert(names.end(), {"on_user_probe", "on_stop"});
  }
  if (functions_) {
    names.emplace_back(FunctionPrograms::name);
  }
  if (samples_user_stacks(*request_)) {
    names.emplace_back("on_sample");
  }
  try {
    programs_.emplace(settings, names);
  } catch (const Error&) {
    // The only way to learn whether the kernel allows it is to try.
    if (std::erase(hooks_, "touch_call_memory") == 0) {
      throw;
    }
    load(settings);
  }
}

void BpfBackend::make_rings() {
  const std::size_t size = ring_size_for(*request_);
  std::vector<std::uint32_t> cpus;
  std::vector<int> rings;
  for (int cpu = 0; cpu < libbpf_num_possible_cpus(); ++cpu) {
    // A virtual machine may have room for hundreds of CPUs that it does not have.
    if (access(fmt::format("/sys/devices/system/cpu/cpu{}", cpu).c_str(), F_OK) == 0) {
      cpus.push_back(cpu);
      rings.push_back(reader_.add_ring(size));
    }
  }
  // Each update waits for the kernel's readers, so one for all is much quicker.
  auto count = static_cast<__u32>(cpus.size());
  if (bpf_map_update_batch(programs_->map("rings"), cpus.data(), rings.data(), &count, nullptr) !=
      0) {
    for (std::size_t i = 0; i < cpus.size(); ++i) {
      if (bpf_map_update_elem(programs_->map("rings"), &cpus[i], &rings[i], BPF_ANY) != 0) {
        fail("give the BPF programs their buffers");
      }
    }
  }
  doorbell_ring_.emplace(programs_->map("doorbell"), doorbell_size);
  doorbell.listen_to(programs_->map("doorbell"));
}

BpfBackend::BpfBackend(const Target& target, const Request& request, EventQueue& queue)
    : target_(target), request_(&request), queue_(&queue), reader_(request, queue) {
  // Each tracepoint takes a descriptor, and on older kernels so does each site.
  raise_descriptor_limit();

  const Settings settings = make_settings();
  choose_hooks(settings);
  load(settings);
  make_rings();
  recipes_.publish(programs_->shared());
  for (const std::string& hook : hooks_) {
    programs_->attach(hook);
  }
  if (request.tracepoints.size() > 100) {
    queue.report().add_notice(Notice::remark(
        "slow-detach",
        "the kernel will take about {} s to let go of these {} tracepoints at the end",
        request.tracepoints.size() / 15, request.tracepoints.size()));
  }
  for (std::size_t i = 0; i < request.tracepoints.size(); ++i) {
    attach_tracepoint(*programs_, request.tracepoints[i], i, tracepoint_recipes_[i]);
  }
  if (functions_) {
    functions_->attach(*programs_, queue.report());
  }
  if (has_user_probes(request)) {
    doorbell.listen_to(probed_processes_.emplace(*programs_, recipes_, request, queue).doorbell());
  }
  std::unique_ptr<python::KernelSamples> python;
  if (samples_user_stacks(request)) {
    python = std::make_unique<python::KernelSamples>(programs_->program("on_sample"),
                                                     [this] { reader_.drain(); });
    reader_.python_samples = python.get();
  }
  perf_events_.emplace(target_, request, queue, doorbell, false, false, std::move(python));
  if (request.mappings && is_busy(request)) {
    reader_.start_relief();
  }
  find_tasks();
  perf_events_->drop_earlier_samples();
  priority_.emplace();
}

// Events begin here.
void BpfBackend::find_tasks() {
  for (const std::int32_t root : target_.roots()) {
    if (const __u8 nothing = 0;
        bpf_map_update_elem(programs_->map("roots"), &root, &nothing, BPF_ANY) != 0) {
      throw Error(fmt::format("at most {} processes can be named with -p", +most_roots));
    }
  }
  // A task that forks during the first pass may have a child that it misses.
  programs_->run_over_tasks("find_tasks");
  programs_->run_over_tasks("find_tasks");
  if (request_->sockets) {
    programs_->run_over_tasks("find_sockets");
  }
  // No stop has held what was born or loaded since the sites were attached.
  if (request_->follows_children && target_.command == nullptr) {
    for (const pid_t pid : list_living()) {
      probed_processes_->attach(pid);
    }
  }
}

Time BpfBackend::drain() {
  doorbell_ring_->read([](std::string_view /*nothing*/) {});
  if (probed_processes_) {
    probed_processes_->serve();
  }
  const Time complete_until = std::min(reader_.drain(), perf_events_->drain());
  std::atomic_ref(programs_->shared().has_rung) = 0;
  tell_of_losses();
  return complete_until;
}

// The processes may run on. So the tallies are read before the rings, which then have the end of
// any that has since been replaced.
void BpfBackend::finish() {
  std::vector<std::pair<std::uint32_t, std::uint64_t>> open;
  std::vector<CallTally> by_cpu(libbpf_num_possible_cpus());
  for (std::uint32_t place = 0; place < tally_places && tallies_calls_; ++place) {
    if (bpf_map_lookup_elem(programs_->map("tallies"), &place, by_cpu.data()) != 0) {
      fail("read the counts of calls");
    }
    for (std::uint32_t cpu = 0; cpu < by_cpu.size(); ++cpu) {
      open.emplace_back((cpu * tally_places) + place, by_cpu[cpu].state);
    }
  }
  if (tallies_calls_) {
    reader_.drain();
  }
  reader_.finish();
  const Time now = read_clock(CLOCK_MONOTONIC);
  for (const auto& [place, state] : open) {
    reader_.close_tally(now, place, state);
  }
  tell_of_losses();
}

// The script may exit at any event, so these cannot wait for the end.
void BpfBackend::tell_of_losses() {
  Shared& shared = programs_->shared();
  const auto take = [](auto& counter) { return std::atomic_ref(counter).exchange(0); };
  if (const std::uint64_t lost = take(shared.lost_events); lost > 0) {
    queue_->report_lost(
        lost, "events came faster than the script took them (raise -b, or name fewer probes)");
  }
  if (take(shared.untracked_tasks) > 0) {
    queue_->report_lost(
        0, fmt::format("more than {} threads cannot be followed at once", +most_tasks));
  }
  std::uint64_t skipped = functions_ ? functions_->count_skipped_runs() : 0;
  if (!request_->tracepoints.empty()) {
    skipped += count_skipped_runs(programs_->program("on_tracepoint"));
  }
  for (const std::string& hook : hooks_) {
    skipped += hook == "touch_call_memory" ? 0 : count_skipped_runs(programs_->program(hook));
  }
  if (skipped > skipped_runs_) {
    queue_->report_lost(
        skipped - skipped_runs_,
        "the kernel skips an event, of any task, that interrupts the capture of another");
    skipped_runs_ = skipped;
  }
}

}  // namespace
}  // namespace dtq::live::bpf

namespace dtq::live {

std::optional<std::string> bpf_obstacle() {
  if (!bpf::KernelFeatures::of_running_kernel().is_recent_enough) {
    return "Linux 6.1 or later";
  }
  // A user namespace's root has capabilities that do not count, so only trying tells.
  const std::array<bpf_insn, 2> nothing = {
      {{BPF_ALU64 | BPF_MOV | BPF_K, 0, 0, 0, 0}, {BPF_JMP | BPF_EXIT, 0, 0, 0, 0}}};
  const FileDescriptor program(bpf_prog_load(BPF_PROG_TYPE_RAW_TRACEPOINT, "dtq_trial", "GPL",
                                             nothing.data(), nothing.size(), nullptr));
  if (!program) {
    return errno == EPERM || errno == EACCES
               ? "root, or the capabilities CAP_BPF and CAP_PERFMON"
               : fmt::format("a kernel with CONFIG_BPF_EVENTS ({})", std::strerror(errno));
  }
  if (access("/sys/kernel/btf/vmlinux", R_OK) != 0) {
    return "a kernel with CONFIG_DEBUG_INFO_BTF";
  }
  return std::nullopt;
}

std::unique_ptr<Backend> attach_bpf(const Target& target, const Request& request,
                                    EventQueue& queue) {
  return std::make_unique<bpf::BpfBackend>(target, request, queue);
}

}  // namespace dtq::live
