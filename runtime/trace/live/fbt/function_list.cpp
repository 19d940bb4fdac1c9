#include "runtime/trace/live/fbt/function_list.h"

#include <bpf/btf.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <ranges>

#include "runtime/base/error.h"
#include "runtime/base/glob.h"
#include "runtime/base/regular_expression.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/live/live_tracepoints.h"
#include "runtime/trace/symbols/text_file.h"

namespace dtq::live::fbt {
namespace {

constexpr const char* core_module = "vmlinux";

std::string read_patchable_functions() {
  if (symbols::read_text_file("/proc/sys/kernel/ftrace_enabled") == "0\n") {
    throw Error("fbt needs ftrace, which the setting kernel.ftrace_enabled turns off");
  }
  const FileDescriptor tracefs = open_tracefs();
  std::string text = symbols::read_text_file(
      fmt::format("/proc/self/fd/{}/available_filter_functions", tracefs.get()));
  if (text.empty()) {
    throw Error(
        "fbt needs a kernel with CONFIG_DYNAMIC_FTRACE, and one that lets dtq read "
        "available_filter_functions in tracefs");
  }
  return text;
}

// The kernel's programs cannot follow a list of arguments that ends with `...`.
bool is_variadic(const btf_type* prototype) {
  return btf_vlen(prototype) > 0 && btf_params(prototype)[btf_vlen(prototype) - 1].type == 0;
}

// A probe in one of these would fire for dtq's own capturing, and some hold the lock of its buffer.
bool is_used_in_capturing(std::string_view name) {
  static const RE2 names(
      "_*(bpf|htab|raw_(res_)?spin|(pv_|native_|resilient_)?queued_spin|rcu_read|migrate_(dis|en)"
      "able|"
      "preempt_count|irq_work|(percpu_)?array_(of_)?map|lookup_nulls_elem|ktime_get_mono_fast).*|"
      ".*_nofault(_allowed)?");
  return RE2::FullMatch(piece_of(name), names);
}

}  // namespace

// A line is "name" or "name [module]".
FunctionList::FunctionList() : text_(read_patchable_functions()), core_(core_module, nullptr) {
  if (core_.get() == nullptr) {
    throw Error("fbt needs the kernel's types, but libbpf cannot read /sys/kernel/btf/vmlinux");
  }
  for (const auto range : std::views::split(text_, '\n')) {
    const std::string_view line(range.begin(), range.end());
    const std::size_t space = line.find(" [");
    const std::string_view module = space == std::string_view::npos
                                        ? core_module
                                        : line.substr(space + 2, line.size() - space - 3);
    ++patchable_[module][line.substr(0, space)];
  }
}

KernelTypes& FunctionList::types_of(std::string_view module) {
  return module == core_module
             ? core_
             : modules_.try_emplace(module, std::string(module), &core_).first->second;
}

// The kernel finds a function by its name, so of several with one name it would probe only the
// first.
std::vector<Function> FunctionList::find(const ProbeName& pattern) {
  const auto is_wanted = [&](std::string_view name) {
    return glob_matches(pattern.function, std::string(name));
  };
  std::vector<Function> functions;
  for (const auto& [module, counts] : patchable_) {
    if (!glob_matches(pattern.module, std::string(module)) ||
        std::ranges::none_of(counts, [&](const auto& entry) { return is_wanted(entry.first); })) {
      continue;
    }
    KernelTypes& own = types_of(module);
    const btf* types = own.get();
    for (std::uint32_t id = own.first_own(); types != nullptr && id < btf__type_cnt(types); ++id) {
      const btf_type* type = btf__type_by_id(types, id);
      const char* name = btf__name_by_offset(types, type->name_off);
      if (!btf_is_func(type) || !is_wanted(name) || is_used_in_capturing(name)) {
        continue;
      }
      if (const auto count = counts.find(name); count != counts.end() && count->second == 1 &&
                                                !is_variadic(btf__type_by_id(types, type->type))) {
        functions.push_back({&own, name, id, type->type});
      }
    }
  }
  if (functions.empty() && is_literal(pattern.function)) {
    refuse(pattern);
  }
  std::ranges::sort(functions, {}, [](const Function& one) { return std::tie(one.name, one.id); });
  return functions;
}

void FunctionList::refuse(const ProbeName& pattern) {
  const std::string& name = pattern.function;
  const auto refusal = [&](std::string_view cause) {
    return Error(fmt::format("`{}` cannot have probes, since {}", name, cause));
  };
  std::vector<std::string> others;
  for (const auto& [module, counts] : patchable_) {
    if (const auto count = counts.find(name); count != counts.end()) {
      if (!glob_matches(pattern.module, std::string(module))) {
        throw Error(fmt::format("`{}` is in the module `{}`", name, module));
      }
      if (is_used_in_capturing(name)) {
        throw refusal("dtq itself calls it to capture an event");
      }
      if (count->second > 1) {
        throw refusal("several of the kernel's functions have that name");
      }
      const btf* types = types_of(module).get();
      throw refusal(types != nullptr &&
                            btf__find_by_name_kind(types, name.c_str(), BTF_KIND_FUNC) > 0
                        ? "it takes any number of arguments"
                        : "the kernel's BTF does not describe it");
    }
    for (const auto& [other, count] : counts) {
      // Such as name.isra.0 and name.constprop.0.
      if (other.starts_with(name + '.')) {
        throw refusal(fmt::format("the compiler has rewritten it as {}", other));
      }
      others.emplace_back(other);
    }
  }
  if (btf__find_by_name_kind(core_.get(), name.c_str(), BTF_KIND_FUNC) > 0) {
    throw refusal("the kernel keeps tracers out of it");
  }
  const std::string hint = did_you_mean(name, others);
  throw Error(
      fmt::format("the kernel has no function `{}`; {}", name,
                  hint.empty() ? "it may be inlined, or in a module that is not loaded" : hint));
}

}  // namespace dtq::live::fbt
