#include "runtime/sources/kernel/event_text.h"

#include <array>
#include <utility>

#include "runtime/providers/system_tracepoints.h"
#include "runtime/sources/kernel/field_text.h"
#include "runtime/sources/kernel/scanning.h"

namespace dtq::kernel {
namespace {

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

const EventText::Syntax& EventText::syntax_of(std::string_view full_name, EventStore& store) {
  if (const auto found = syntaxes_.find(full_name); found != syntaxes_.end()) [[likely]] {
    return found->second;
  }
  std::string_view name = full_name;
  const std::string_view group = contains(name, ":") ? take_until(name, ":") : group_of(name);
  Syntax syntax = {&store.kind(group, name, Role::tracepoint), Style::unknown,
                   PrintFormat::of(group, name)};
  if (syntax.format) {
    syntax.style = Style::known;
  } else if (group == "syscalls") {
    syntax.style = name.starts_with("sys_enter") ? Style::syscall_entry : Style::syscall_exit;
  } else if (group == "ftrace" && is_message(name)) {
    syntax.style = Style::message;
  }
  return syntaxes_.emplace(full_name, std::move(syntax)).first->second;
}

bool EventText::parse(const Syntax& syntax, std::string_view text) {
  // libtraceevent then prints each field as NAME=VALUE.
  eat(text, "[FAILED TO PARSE] ");
  switch (syntax.style) {
    case Style::known:
      return syntax.format->parse(text, values_);
    case Style::syscall_exit:
      return syscalls_.parse_exit(text, values_);
    case Style::syscall_entry:
      syscalls_.parse_entry(text, values_);
      break;
    case Style::message:
      if (text.starts_with("ip=") && contains(text, " buf=")) {
        take_until(text, " buf=");
      } else if (syntax.kind->format.name != "tracing_mark_write" && contains(text, ": ")) {
        take_until(text, ": ");
      }
      values_.push_back({"buf", Value::Type::text, {}, text});
      break;
    case Style::unknown:
      find_fields(text, values_);
      break;
  }
  return true;
}

void EventText::add(std::string_view name, std::string_view text, Event event, EventStore& store) {
  const Syntax& syntax = syntax_of(name, store);
  values_.clear();
  values_.push_back({"trace", Value::Type::text, {}, text, true});
  event.is_whole = parse(syntax, text);
  store.add(*syntax.kind, event, values_);
}

}  // namespace dtq::kernel
