#include "runtime/trace/formats/ctf/lttng_kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "runtime/abi/batch.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/look_up.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/kernel/event_text.h"
#include "runtime/trace/formats/kernel/syscall_text.h"
#include "runtime/trace/model/known_tracepoints.h"

namespace dtq::ctf {
namespace {

using namespace kernel;
using Type = Value::Type;

// sched_process_fork is not here: LTTng's tells the child's process, which makes it a task_forked.
constexpr std::array<std::string_view, 8> task_events = {
    "sched_switch",       "sched_waking",       "sched_wakeup",    "sched_wakeup_new",
    "sched_process_exec", "sched_process_exit", "signal_generate", "signal_deliver",
};

// An entry has a call's arguments in order, except for those that only carry a result. For these
// calls that leaves a gap, or LTTng adds fields of its own, so the arguments are found by name.
constexpr auto irregular_calls = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"accept", "fd upeer_sockaddr"},
    {"accept4", "fd upeer_sockaddr - flags"},
    {"clone", "clone_flags newsp parent_tid child_tid"},
    {"connect", "fd uservaddr addrlen"},
    {"epoll_ctl", "epfd op_enum fd"},
    {"epoll_pwait", "epfd - maxevents timeout sigmask sigsetsize"},
    {"epoll_pwait2", "epfd events maxevents timeout sigmask sigsetsize"},
    {"epoll_wait", "epfd - maxevents timeout"},
    {"fgetxattr", "fd name - size"},
    {"flistxattr", "fd - size"},
    {"fstatat64", "dfd filename - flag"},
    {"get_mempolicy", "- - maxnode addr flags"},
    {"getcpu", "-"},
    {"getcwd", "- size"},
    {"getdents", "fd - count"},
    {"getdents64", "fd - count"},
    {"getpeername", "fd - usockaddr_len"},
    {"getrandom", "ubuf len flags"},
    {"getsockname", "fd - usockaddr_len"},
    {"getsockopt", "fd level optname - optlen"},
    {"getxattr", "pathname name - size"},
    {"io_getevents", "ctx_id min_nr nr - timeout"},
    {"io_pgetevents", "ctx_id min_nr nr events timeout usig"},
    {"lgetxattr", "pathname name - size"},
    {"listxattr", "pathname - size"},
    {"llistxattr", "pathname - size"},
    {"llseek", "fd offset_high offset_low - whence"},
    {"mmap", "addr len prot flags fd offset"},
    {"move_pages", "pid nr_pages pages nodes - flags"},
    {"mq_timedreceive", "mqdes - msg_len - u_abs_timeout"},
    {"msgrcv", "msqid - msgsz msgtyp msgflg"},
    {"name_to_handle_at", "dfd name handle - flag"},
    {"newfstatat", "dfd filename - flag"},
    {"pipe2", "- flags"},
    {"poll", "- nfds timeout_msecs"},
    {"ppoll", "- nfds tsp sigmask sigsetsize"},
    {"pread64", "fd - count pos"},
    {"preadv", "fd - vlen pos_l pos_h"},
    {"preadv2", "fd vec vlen pos_l pos_h flags"},
    {"process_vm_readv", "pid - liovcnt rvec riovcnt flags"},
    {"pselect6", "n - - - tvp sig"},
    {"read", "fd - count"},
    {"readlink", "path - bufsiz"},
    {"readlinkat", "dfd pathname - bufsiz"},
    {"recv", "fd - size flags"},
    {"recvfrom", "fd - size flags - addr_len"},
    {"recvmmsg", "fd - vlen flags timeout"},
    {"rt_sigaction", "sig act - sigsetsize"},
    {"rt_sigpending", "- sigsetsize"},
    {"rt_sigprocmask", "how nset - sigsetsize"},
    {"rt_sigtimedwait", "- - uts sigsetsize"},
    {"sched_getattr", "pid uattr usize flags"},
    {"select", "n - - - tvp"},
    {"syslog", "type - len"},
    {"unknown", "args[0] args[1] args[2] args[3] args[4] args[5]"},
    {"wait4", "upid - options"},
    {"waitid", "which upid - options"},
    {"waitpid", "pid - options"},
});

// LTTng's bits for what the kernel writes as letters, in the kernel's order.
std::string block_letters(Word bits) {
  constexpr auto letters = std::to_array<std::pair<Word, char>>({
      {0x400, 'F'},
      {0x001, 'W'},
      {0x002, 'D'},
      {0x100, 'F'},
      {0x004, 'R'},
      {0x200, 'F'},
      {0x008, 'A'},
      {0x020, 'S'},
      {0x040, 'M'},
  });
  constexpr Word operations = 0x107;
  constexpr Word flush_first = 0x400;
  std::string text;
  for (const auto& [bit, letter] : letters) {
    text.append((bits & bit) != 0 ? 1 : 0, letter);
    text.append(bit == flush_first && (bits & operations) == 0 ? 1 : 0, 'N');
  }
  return text;
}

}  // namespace

const Value* find_value(std::span<const Value> values, std::string_view name) {
  const auto found = std::ranges::find(values, name, &Value::name);
  return found == values.end() ? nullptr : &*found;
}

std::optional<std::int32_t> find_id(std::span<const Value> values, std::string_view name) {
  const Value* value = find_value(values, name);
  if (value == nullptr || !value->number || static_cast<std::int32_t>(*value->number) < 0) {
    return std::nullopt;
  }
  return static_cast<std::int32_t>(*value->number);
}

std::optional<KernelName> kernel_name_of(std::string_view event) {
  take(event, "compat_");
  const bool is_entry = take(event, "syscall_entry_");
  if (is_entry || take(event, "syscall_exit_")) {
    return KernelName{"syscalls", fmt::format("sys_{}_{}", is_entry ? "enter" : "exit", event)};
  }
  if (std::ranges::count(task_events, event) != 0) {
    return KernelName{std::string(group_of(event)), std::string(event)};
  }
  // Where a name does not begin with its group, LTTng puts that before it.
  take(event, "x86_");
  for (const KnownTracepoint& known : known_tracepoints()) {
    if (event == known.name || event == fmt::format("{}_{}", known.group, known.name)) {
      return KernelName{std::string(known.group), std::string(known.name)};
    }
  }
  return std::nullopt;
}

// LTTng gives a string in place of its address.
void KernelFields::add_argument(const Value* value) {
  const std::string_view name = argument_names[values_.size() - 1];
  std::optional<Word> number = value != nullptr ? value->number : std::nullopt;
  if (value != nullptr && value->type == Type::text) {
    number = stand_in_address(++string_count_);
    strings_.push_back({keep(fmt::format("__{}_val", name)),
                        Type::text,
                        {},
                        keep(std::string(value->text) + '\0')});
  }
  values_.push_back({name, Type::unsigned_integer, number});
}

void KernelFields::translate_entry(std::string_view call, std::span<const Value> values) {
  std::optional<std::string_view> names = look_up(irregular_calls, call);
  // The elements and lengths of arrays are no arguments, and nor is what follows them.
  const auto regular_count =
      std::ranges::find_if(values,
                           [](const Value& value) {
                             return value.name.starts_with('_') ||
                                    value.name.find_first_of(".[") != std::string_view::npos;
                           }) -
      values.begin();
  strings_.clear();
  for (std::size_t i = 0; i < argument_names.size(); ++i) {
    if (names) {
      add_argument(find_value(values, take_word(*names)));
    } else {
      add_argument(std::cmp_less(i, regular_count) ? &values[i] : nullptr);
    }
  }
  values_.insert(values_.end(), strings_.begin(), strings_.end());
}

void KernelFields::translate_field(Value value) {
  // LTTng counts from the highest priority that is not real-time.
  constexpr Word priority_base = 100;
  if (value.name.ends_with("tid")) {
    value.name = keep(fmt::format("{}pid", value.name.substr(0, value.name.size() - 3)));
  } else if (value.name.ends_with("prio") && value.number) {
    value.number = static_cast<std::int32_t>(*value.number) + priority_base;
  } else if (value.name == "rwbs" && value.number) {
    value = {value.name, Type::text, {}, keep(block_letters(*value.number))};
  }
  values_.push_back(value);
}

std::span<const Value> KernelFields::translate(const KernelName& name,
                                               std::span<const Value> values) {
  values_.clear();
  texts_.clear();
  if (name.group != "syscalls") {
    for (const Value& value : values) {
      translate_field(value);
    }
    return values_;
  }
  values_.push_back({syscall_number_field, Type::integer});
  std::string_view call = name.name;
  if (take(call, "sys_enter_")) {
    translate_entry(call, values);
  } else if (const Value* result = find_value(values, "ret")) {
    values_.push_back({"ret", Type::integer, result->number});
  }
  return values_;
}

}  // namespace dtq::ctf
