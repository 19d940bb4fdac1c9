#include "runtime/trace/model/known_tracepoints.h"

#include <fmt/format.h>

#include "runtime/base/input/scanning.h"

namespace dtq {

const std::vector<KnownTracepoint>& known_tracepoints() {
  static const std::vector<KnownTracepoint> all = [] {
    std::vector<KnownTracepoint> known;
    const auto add = [&](const char* provider, const char* group, std::string_view names) {
      while (!names.empty()) {
        known.push_back({provider, group, std::string(take_word(names))});
      }
    };
    add("vminfo", "vmscan", "mm_vmscan_lru_shrink_inactive mm_vmscan_kswapd_wake");
    add("vminfo", "exceptions", "page_fault_user page_fault_kernel");
    add("sysinfo", "ipi", "ipi_send_cpu ipi_send_cpumask ipi_raise");
    add("sysinfo", "module", "module_load module_free");
    add("io", "block", "block_bio_queue block_rq_issue block_rq_requeue block_split");
    add("io", "block", "block_rq_complete block_bio_complete");
    add("tcp", "sock", "inet_sock_set_state sock_send_length sock_recv_length");
    add("tcp", "tcp", "tcp_receive_reset tcp_destroy_sock");
    add("lockstat", "lock", "contention_begin contention_end");
    add("intr", "irq", "irq_handler_entry irq_handler_exit softirq_entry softirq_exit");
    // x86's.
    for (const char* vector : {"local_timer", "reschedule", "call_function", "call_function_single",
                               "irq_work", "x86_platform_ipi", "spurious_apic", "error_apic",
                               "thermal_apic", "threshold_apic", "deferred_error_apic"}) {
      add("intr", "irq_vectors", fmt::format("{0}_entry {0}_exit", vector));
    }
    return known;
  }();
  return all;
}

}  // namespace dtq
