#include "runtime/trace/formats/kernel/event_text.h"

#include <array>
#include <utility>

#include "runtime/trace/formats/kernel/field_text.h"
#include "runtime/trace/formats/kernel/scanning.h"
#include "runtime/trace/providers/system_tracepoints.h"

namespace dtq::kernel {
namespace {

using Style = EventSyntax::Style;

// By how the names of their tracepoints begin. The first that fits counts.
constexpr auto groups = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"sys_enter_", "syscalls"},
    {"sys_exit_", "syscalls"},
    {"sys_enter", "raw_syscalls"},
    {"sys_exit", "raw_syscalls"},
    {"sched_", "sched"},
    {"task_", "task"},
    {"signal_", "signal"},
    {"irq_handler_", "irq"},
    {"softirq_", "irq"},
    {"tasklet_", "irq"},
    {"ipi_", "ipi"},
    {"block_", "block"},
    {"contention_", "lock"},
    {"lock_", "lock"},
    {"page_fault_", "exceptions"},
    {"mm_vmscan_", "vmscan"},
    {"mm_filemap_", "filemap"},
    {"mm_compaction_", "compaction"},
    {"mm_page_", "kmem"},
    {"kmem_cache_", "kmem"},
    {"kmalloc", "kmem"},
    {"kfree_skb", "skb"},
    {"consume_skb", "skb"},
    {"kfree", "kmem"},
    {"rss_stat", "kmem"},
    {"cpu_idle", "power"},
    {"cpu_frequency", "power"},
    {"suspend_resume", "power"},
    {"hrtimer_", "timer"},
    {"timer_", "timer"},
    {"workqueue_", "workqueue"},
    {"writeback_", "writeback"},
    {"net_dev_", "net"},
    {"netif_", "net"},
    {"tcp_", "tcp"},
    {"rcu_", "rcu"},
    {"kvm_", "kvm"},
    {"binder_", "binder"},
    {"btrfs_", "btrfs"},
    {"ext4_", "ext4"},
    {"f2fs_", "f2fs"},
    {"jbd2_", "jbd2"},
    {"xfs_", "xfs"},
    {"funcgraph_", "ftrace"},
});

// What trace_printk() and trace_marker write. trace-cmd shows where it came from first.
bool is_message(std::string_view name) {
  return name == "print" || name == "bprint" || name == "bputs" || name == "tracing_mark_write";
}

}  // namespace

std::string_view group_of(std::string_view name) {
  if (is_message(name)) {
    return "ftrace";
  }
  for (const auto& [prefix, group] : groups) {
    if (name.starts_with(prefix)) {
      return group;
    }
  }
  const std::vector<TracepointName> others = SystemTracepoints::candidates();
  const auto found = std::ranges::find(others, name, &TracepointName::name);
  return found != others.end() ? found->group : "";
}

const EventSyntax& EventText::syntax_of(std::string_view full_name, EventStore& store) {
  if (const auto found = syntaxes_.find(full_name); found != syntaxes_.end()) [[likely]] {
    return found->second;
  }
  std::string_view name = full_name;
  const std::string_view group = contains(name, ":") ? take_until(name, ":") : group_of(name);
  EventSyntax syntax = {&store.kind(group, name, Role::tracepoint), Style::unknown,
                        PrintFormat::of(group, name), hex_fields_of(name), store.facts().machine};
  if (syntax.format) {
    syntax.style = Style::known;
  } else if (group == "syscalls") {
    syntax.style = name.starts_with("sys_enter") ? Style::syscall_entry : Style::syscall_exit;
  } else if (group == "ftrace" && is_message(name)) {
    syntax.style = name == "tracing_mark_write" ? Style::bare_message : Style::message;
  }
  return syntaxes_.emplace(full_name, std::move(syntax)).first->second;
}

bool EventSyntax::parse(std::string_view text, SyscallText& syscalls,
                        std::vector<Value>& values) const {
  values.clear();
  values.push_back({"trace", Value::Type::text, {}, text, true});
  // libtraceevent then prints each field as NAME=VALUE.
  take(text, "[FAILED TO PARSE] ");
  switch (style) {
    case Style::known:
      return format->parse(text, values);
    case Style::syscall_exit:
      return syscalls.parse_exit(text, values);
    case Style::syscall_entry:
      syscalls.parse_entry(text, machine, values);
      break;
    case Style::message:
    case Style::bare_message:
      if (text.starts_with("ip=") && contains(text, " buf=")) {
        take_until(text, " buf=");
      } else if (style == Style::message && contains(text, ": ")) {
        take_until(text, ": ");
      }
      values.push_back({"buf", Value::Type::text, {}, text});
      break;
    case Style::unknown:
      find_fields(text, values);
      read_as_hex(hex_fields, values);
      break;
  }
  return true;
}

void EventText::add(std::string_view name, std::string_view text, Event event, EventStore& store) {
  const EventSyntax& syntax = syntax_of(name, store);
  event.is_whole = syntax.parse(text, syscalls_, values_);
  store.add(*syntax.kind, event, values_);
}

bool EventText::add(const PackedEvent& packed, std::string_view payloads, Event event,
                    EventStore& store) const {
  if (packed.kind == nullptr || packed.kind->version != packed.kind_version ||
      packed.habits != syscalls_.habits()) {
    return false;
  }
  event.is_whole = packed.is_whole;
  store.add(*packed.kind, event, payloads.substr(packed.payload_start, packed.payload_size));
  return true;
}

}  // namespace dtq::kernel
