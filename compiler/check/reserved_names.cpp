#include "compiler/check/reserved_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "compiler/source/foreign_idioms.h"

namespace dtq {
namespace {

using tree::Context;

constexpr auto variables = std::to_array<BuiltinVariable>({
    {"arg0", "int64_t"},
    {"arg1", "int64_t"},
    {"arg2", "int64_t"},
    {"arg3", "int64_t"},
    {"arg4", "int64_t"},
    {"arg5", "int64_t"},
    {"arg6", "int64_t"},
    {"arg7", "int64_t"},
    {"arg8", "int64_t"},
    {"arg9", "int64_t"},
    {"caller", "_symaddr"},
    {"chip", "int"},
    {"cpu", "int"},
    {"curthread", "struct task_struct *", Context::thread_address},
    {"epid", "uint64_t", Context::enabled_probe_id},
    {"errno", "int"},
    {"execname", "string", Context::execname},
    {"gid", "unsigned int"},
    {"id", "unsigned int", Context::probe_id},
    {"lgrp", "int"},
    {"pid", "pid_t", Context::pid},
    {"ppid", "pid_t"},
    {"probefunc", "string", Context::function},
    {"probemod", "string", Context::module},
    {"probename", "string", Context::name},
    {"probeprov", "string", Context::provider},
    {"stackdepth", "uint32_t"},
    {"tid", "id_t", Context::tid},
    {"timestamp", "uint64_t", Context::timestamp},
    {"ucaller", "_symaddr"},
    {"uid", "unsigned int"},
    {"ustackdepth", "uint32_t"},
    {"vtimestamp", "uint64_t"},
    {"walltimestamp", "int64_t", Context::walltimestamp},
});

bool is_any(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) != 0;
}

}  // namespace

std::span<const BuiltinVariable> builtin_variables() {
  return variables;
}

bool is_builtin_variable(std::string_view name) {
  return is_any(name, {"args", "NULL"}) ||
         std::ranges::count(variables, name, &BuiltinVariable::name) != 0;
}

std::optional<Unavailable> find_unavailable(std::string_view name) {
  constexpr std::string_view needs_kernel =
      "needs the kernel's memory, which a trace does not hold";
  if (is_any(name, {"`jiffies", "`jiffies_64", "`lbolt", "`lbolt64", "`xtime"})) {
    return Unavailable{needs_kernel, "for the time, use `timestamp` or `walltimestamp`"};
  }
  if (name.find('`') != std::string_view::npos) {
    return Unavailable{needs_kernel,
                       "record a tracepoint that has the value, and read it as `args->FIELD`; for "
                       "a constant, pass a macro argument"};
  }
  if (name.starts_with("mutex_") || name.starts_with("rw_")) {
    const bool is_known =
        is_any(name, {"mutex_owned", "mutex_owner", "mutex_type_adaptive", "mutex_type_spin",
                      "rw_read_held", "rw_write_held", "rw_iswriter"});
    return is_known
               ? std::optional<Unavailable>({needs_kernel,
                                             "record the tracepoints `lock:contention_*`, and use "
                                             "`event:lock::contention_begin`"})
               : std::nullopt;
  }
  if (is_any(name, {"d_path", "ddi_pathname"})) {
    return Unavailable{needs_kernel, "take paths from `copyinstr()` at `syscall::openat:entry`"};
  }

  if (is_any(name, {"msgsize", "msgdsize", "pcap", "link_ntop", "ipl", "uregs"})) {
    return Unavailable{needs_kernel, "read what the probe carries: `arg0` to `arg9`, or `args`"};
  }
  if (is_any(name, {"panic", "breakpoint", "chill", "copyout", "copyoutstr"})) {
    return Unavailable{"must act while the event happens, and dtq's clauses run after it",
                       "use `exit()` to end the run, or `system()` to start a command"};
  }
  return std::nullopt;
}

std::string respelling_hint(std::string_view name, std::span<const Signature* const> signatures) {
  const std::string field = fmt::format("args->{}", name);
  const bool is_field = std::ranges::any_of(
      signatures, [&](const Signature* signature) { return signature->find(field) != nullptr; });
  return is_field ? fmt::format("the field is written `{}`", field)
                  : std::string(foreign_variable_hint(name));
}

bool is_storage_class(std::string_view keyword) {
  return is_any(keyword, {"auto", "register", "static", "extern", "typedef", "self", "this"});
}

}  // namespace dtq
