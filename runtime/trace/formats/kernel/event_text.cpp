#include "runtime/trace/formats/kernel/event_text.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/kernel/field_text.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/call_tracepoint.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/known_tracepoints.h"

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
  const auto found = std::ranges::find(known_tracepoints(), name, &KnownTracepoint::name);
  return found != known_tracepoints().end() ? found->group : "";
}

std::uint32_t EventText::type_of(std::string_view full_name, EventWriter& writer) {
  if (const auto found = types_.find(full_name); found != types_.end()) [[likely]] {
    return found->second;
  }
  machine_ = writer.learn().info.architecture;
  std::string_view name = full_name;
  const std::string_view group = contains(name, ":") ? take_until(name, ":") : group_of(name);
  Syntax syntax = {Style::unknown,
                   PrintFormat::of(group, name),
                   hex_fields_of(name),
                   {"event", std::string(group), "", std::string(name)}};
  syntax.need = need_of(syntax.name);
  if (syntax.format) {
    syntax.style = Style::known;
  } else if (group == "syscalls") {
    syntax.style = name.starts_with("sys_enter") ? Style::syscall_entry : Style::syscall_exit;
  } else if (group == "ftrace" && is_message(name)) {
    syntax.style = name == "tracing_mark_write" ? Style::bare_message : Style::message;
  }
  const std::uint32_t type =
      writer.add_type(tracepoint_type({std::string(group), std::string(name)}));
  syntaxes_.resize(std::max<std::size_t>(syntaxes_.size(), type + 1));
  syntaxes_[type] = std::move(syntax);
  return types_[std::string(full_name)] = type;
}

// False if the event lacks a field that a provider would read.
bool EventText::parse(const Syntax& syntax, std::string_view text) {
  values_.clear();
  values_.push_back({"trace", Value::Type::text, {}, text, true});
  // libtraceevent then prints each field as NAME=VALUE.
  take(text, "[FAILED TO PARSE] ");
  switch (syntax.style) {
    case Style::known:
      return syntax.format->parse(text, values_);
    case Style::syscall_exit:
      return syscalls_.parse_exit(text, values_);
    case Style::syscall_entry:
      syscalls_.parse_entry(text, machine_, values_);
      break;
    case Style::message:
    case Style::bare_message:
      if (text.starts_with("ip=") && contains(text, " buf=")) {
        take_until(text, " buf=");
      } else if (syntax.style == Style::message && contains(text, ": ")) {
        take_until(text, ": ");
      }
      values_.push_back({"buf", Value::Type::text, {}, text});
      break;
    case Style::unknown:
      find_fields(text, values_);
      read_as_hex(syntax.hex_fields, values_);
      break;
  }
  return true;
}

EventText::Need EventText::need_of(const ProbeName& event) const {
  const bool is_raw =
      event.module == "raw_syscalls" && (event.name == "sys_enter" || event.name == "sys_exit");
  const auto fires = [&](const Enabling& enabling) { return enabling.matches({event}); };
  if (plan_ == nullptr || plan_->open_column || !(is_raw || event.module == "syscalls") ||
      std::ranges::any_of(plan_->enablings, fires)) {
    return Need::all;
  }
  // The arguments in a call's own tracepoint show how its results are to be read.
  const std::string side = event.name == "sys_enter" ? "entry" : "return";
  const auto reads_values = [&](const Enabling& enabling) {
    return (enabling.columns != 0 || enabling.memory) &&
           glob_matches(enabling.pattern.provider, "syscall") &&
           (!is_raw || glob_matches(enabling.pattern.name, side));
  };
  if (std::ranges::none_of(plan_->enablings, reads_values)) {
    return Need::call;
  }
  return is_raw ? Need::call_with_values : Need::all;
}

void EventText::start(const CapturePlan& plan, EventWriter& writer) {
  writer.note_lesson();
  plan_ = &plan;
  for (Syntax& syntax : syntaxes_) {
    syntax.need = need_of(syntax.name);
  }
}

// False if the text is not as usual, and so is to be read in full after all.
bool EventText::add_call(const Syntax& syntax, std::string_view text, Occurrence& event,
                         EventWriter& writer) {
  if (syntax.style != Style::known) {
    writer.add_tracepoint(event.number, event, std::span<const Value>());
    return true;
  }
  // "NR 1 (3, 7ffe0bab, 4, 0, 0, 0)" or "NR 1 = 4".
  const bool is_entry = std::string_view(syntax.name.name) == "sys_enter";
  std::string_view rest = text;
  const std::optional<std::uint64_t> number =
      records::plain_digits(take(rest, "NR ") ? take_while(rest, is_digit) : "");
  if (!number || *number >= unknown_call ||
      !(is_entry ? take(rest, " (") && rest.ends_with(')') : take(rest, " = "))) {
    return false;
  }
  std::array<Word, max_call_arguments> words = {};
  std::size_t count = 0;
  if (syntax.need == Need::call_with_values) {
    values_.clear();
    if (!syntax.format->parse(text, values_)) {
      return false;
    }
    for (; count < (is_entry ? words.size() : 1); ++count) {
      words[count] = values_[count + 1].number.value_or(0);
      event.missing |= values_[count + 1].number ? 0 : 1U << count;
    }
  }
  writer.count(std::exchange(event.number, *number));
  writer.add(is_entry ? call_entry : call_return, event, std::span(words).first(count));
  return true;
}

void EventText::add(std::uint32_t type, std::string_view text, Occurrence& event,
                    EventWriter& writer) {
  Syntax& syntax = syntaxes_[event.number = type];
  if (syntax.need != Need::all && syntax.is_learned && add_call(syntax, text, event, writer)) {
    return;
  }
  syntax.is_learned = true;
  const SyscallText::Habits habits = syscalls_.habits();
  event.flags |= parse(syntax, text) ? 0 : lacks_fields;
  if (syscalls_.habits() != habits) [[unlikely]] {
    writer.note_lesson();
  }
  writer.add_tracepoint(type, event, values_);
}

}  // namespace dtq::kernel
