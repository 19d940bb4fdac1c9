#include "runtime/trace/formats/perf_data/advice.h"

#include <array>
#include <utility>

namespace dtq::perf {
namespace {

constexpr auto all_advice = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"syscall", "record with `perf record -e 'raw_syscalls:*'`"},
    {"sched",
     "record with `perf record --switch-events -e sched:sched_waking,sched:sched_wakeup_new`"},
    {"proc", "record with `perf record -e sched:sched_process_exec -e 'signal:*'`"},
    {"profile", "record with `perf record -e cpu-clock -F 997`"},
    {"cpc", "record with `perf record -e EVENT -c COUNT`"},
    {"io", "record with `perf record -a -e block:block_bio_queue -e 'block:block_*_complete'`"},
    {"vminfo", "record with `perf record -e page-faults,major-faults -c 1 -d`"},
    {"sysinfo", "record with `perf record --switch-events -e 'raw_syscalls:*'`"},
    {"intr", "record with `perf record -a -e 'irq:*' -e 'irq_vectors:local_timer_*'`"},
    {"lockstat", "record with `perf record -e 'lock:contention_*'`"},
    {"vtimestamp", "record with `perf record --switch-events`"},
    {"args->address", "record with `perf record -d`"},
    {"event", "name the event with `perf record -e`; `perf list` shows them all"},
    {"sdt", "name the tracepoint with `perf record -e`; `perf list tracepoint` shows them all"},
    {"cpu", "record with `perf record --sample-cpu`"},
    {"lgrp", "record with `perf record --sample-cpu`"},
    {"chip", "record with `perf record --sample-cpu`"},
    {"stack", "record as root with `perf record -g`"},
    {"ustack",
     "record with `perf record --call-graph dwarf` on x86, or with `-g` if the programs keep frame "
     "pointers"},
    {"timestamp", "record with `perf record -T`"},
    {"walltimestamp", "record with `perf record -k monotonic`"},
    {"memory",
     "record with `perf record -e 'syscalls:*'` on a kernel whose tracepoints copy strings, or "
     "with strace"},
    {"args->addr", "record with `perf record -d`"},
    {"args->data_src", "record with `perf record -d`"},
    {"args->phys_addr", "record with `perf record --phys-data`"},
    {"args->period", "record with `perf record -P`"},
    {"args->weight", "record with `perf record -W`"},
});

}  // namespace

std::string advice_for(std::string_view missing) {
  for (const auto& [subject, advice] : all_advice) {
    if (subject == missing) {
      return std::string(advice);
    }
  }
  return {};
}

}  // namespace dtq::perf
