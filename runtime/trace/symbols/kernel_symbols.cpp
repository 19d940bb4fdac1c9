#include "runtime/trace/symbols/kernel_symbols.h"

#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/base/input/scanning.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/trace/symbols/debug_files.h"
#include "runtime/trace/symbols/names.h"
#include "runtime/trace/symbols/text_file.h"

namespace dtq::symbols {
namespace {

constexpr std::string_view core_module = "vmlinux";

bool is_tracing(std::string_view function) {
  constexpr auto prefixes = std::to_array<std::string_view>(
      {"bpf_prog_", "bpf_trace_run", "__bpf_trace_", "bpf_get_stack", "__bpf_get_stack",
       "bpf_trampoline_", "trace_call_bpf", "__traceiter_", "__probestub_", "perf_trace_",
       "do_perf_trace_", "perf_tp_event", "trace_event_raw_event_", "perf_syscall_e"});
  return std::ranges::any_of(prefixes, [&](std::string_view p) { return function.starts_with(p); });
}

// These only mark where a part of the kernel ends.
bool is_end_marker(std::string_view name) {
  return name == "_etext" || name == "_einittext" || name == "_end";
}

// "/lib/modules/6.1.0/snd-pcm.ko.xz" and "[snd_pcm]" are both "snd_pcm".
std::string module_name(std::string_view path) {
  path.remove_prefix(path.starts_with('[') ? 1 : path.rfind('/') + 1);
  std::string name(path.substr(0, path.find_first_of(".]")));
  std::ranges::replace(name, '-', '_');
  return visible(name);
}

}  // namespace

void KernelSymbols::map_module(const Mapping& mapping) {
  modules_[mapping.start] = {mapping.size, module_name(mapping.path)};
  frames_.clear();
}

void KernelSymbols::add_function(std::uint64_t start, std::uint64_t size, std::string_view name) {
  made_functions_[start] = {size, visible(name)};
  frames_.clear();
}

bool KernelSymbols::is_running_kernel() const {
  if (processes_ == Processes::live) {
    return true;
  }
  if (!recorded_.build_id.empty()) {
    return is_same_build(build_id_in_notes(read_text_file("/sys/kernel/notes")),
                         recorded_.build_id);
  }
  utsname names = {};
  return uname(&names) == 0 && recorded_.release == names.release;
}

void KernelSymbols::load() {
  is_loaded_ = true;
  const bool is_running = is_running_kernel();
  if (is_running) {
    parse(read_text_file("/proc/kallsyms"));
  }
  if (entries_.empty()) {
    parse(read_text_file(path_in_perf_cache(recorded_.build_id, "kallsyms")));
  }
  if (entries_.empty()) {
    report_.add_notice(
        is_running ? Notice::remark("kallsyms-hidden",
                                    "kernel functions have no names, since /proc/kallsyms shows no "
                                    "addresses to this user")
                   : Notice::remark("other-kernel",
                                    "kernel functions have no names, since the recording is of "
                                    "another kernel; `perf archive` brings them along"));
  } else if (processes_ == Processes::recorded) {
    relocate();
  }
}

// A line reads "ffffffffc0a01000 t name\t[module]".
void KernelSymbols::parse(std::string text) {
  text_ = std::move(text);
  for (std::string_view rest = text_; !rest.empty();) {
    std::string_view line = take_until(rest, "\n");
    const std::uint64_t address = parse_as<std::uint64_t>(take_word(line), 16).value_or(0);
    const std::string_view type = take_word(line);
    const std::string_view name = take_word(line);
    // Offsets of per-CPU variables are listed too, as small numbers.
    constexpr std::uint64_t lowest_address = 1 << 24;
    if (address >= lowest_address && !name.empty() && type != "A" && type != "a") {
      entries_.push_back({address, name, trimmed(line), type >= "a"});
    }
  }
  std::ranges::sort(entries_, [](const Entry& left, const Entry& right) {
    if (left.address != right.address) {
      return left.address < right.address;
    }
    return is_better_alias(left.name, left.is_local, right.name, right.is_local);
  });
}

// Each boot puts the kernel somewhere else, and its modules in another order.
void KernelSymbols::relocate() {
  const auto anchor = std::ranges::find(entries_, recorded_.anchor, &Entry::name);
  if (anchor == entries_.end() || recorded_.anchor_address == 0) {
    entries_.clear();
    report_.add_notice(Notice::remark(
        "kernel-unplaced",
        "kernel functions have no names, since the recording does not tell where the kernel was"));
    return;
  }
  const std::uint64_t shift = recorded_.anchor_address - anchor->address;
  std::erase_if(entries_, [&](const Entry& entry) {
    const auto* module = entry.module.empty() ? nullptr : extent_at(modules_, entry.address);
    const bool is_in_place =
        shift == 0 && module != nullptr && module->second.name == module_name(entry.module);
    return !entry.module.empty() && !is_in_place;
  });
  for (Entry& entry : entries_) {
    entry.address += shift;
  }
}

// The list gives no sizes, so a symbol reaches to the next, unless it is the last of its module.
const KernelSymbols::Entry* KernelSymbols::find(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(entries_, address, {}, &Entry::address);
  if (after == entries_.begin()) {
    return nullptr;
  }
  const auto found =
      std::ranges::lower_bound(entries_, std::prev(after)->address, {}, &Entry::address);
  const bool is_last = after == entries_.end() || after->module != found->module;
  const std::uint64_t reach = is_last ? 8 << 10 : 1 << 20;
  return address - found->address < reach && !is_end_marker(found->name) ? &*found : nullptr;
}

Symbol KernelSymbols::symbol_at(std::uint64_t address, Position position) {
  if (!is_loaded_) {
    load();
  }
  const std::uint64_t instruction = instruction_of(address, position);
  if (const auto* made = extent_at(made_functions_, instruction)) {
    const std::string& name = made->second.name;
    return {std::string(name.starts_with("bpf_") ? "bpf" : core_module), name,
            address - made->first};
  }
  if (const Entry* entry = find(instruction)) {
    return {entry->module.empty() ? std::string(core_module) : module_name(entry->module),
            visible(entry->name), address - entry->address};
  }
  if (const auto* module = extent_at(modules_, instruction)) {
    return {.module = module->second.name, .offset = address - module->first};
  }
  return {.offset = address};
}

const KernelSymbols::Frame& KernelSymbols::frame_at(std::uint64_t address, Position position) {
  // The two highest bits of an address are the same.
  const std::uint64_t key = (address << 1) | static_cast<std::uint64_t>(position);
  if (const auto found = frames_.find(key); found != frames_.end()) [[likely]] {
    return found->second;
  }
  constexpr std::size_t most_frames = 1 << 17;
  if (frames_.size() >= most_frames) {
    frames_.clear();
  }
  const Symbol symbol = symbol_at(address, position);
  return frames_[key] = {symbol.text() + '\n', !symbol.function.empty(),
                         is_tracing(symbol.function)};
}

}  // namespace dtq::symbols
