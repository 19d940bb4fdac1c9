#include "runtime/trace/providers/syscall_tracepoints.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace dtq {
namespace {

using Tracepoint = SyscallTracepoints::Tracepoint;

constexpr Word max_errno = 4095;
// Each number becomes a probe, and a program may try any number that it likes.
constexpr std::size_t max_sparse_calls = 2048;

// The kernel functions that are not named after their calls.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> renamed_calls = {{
    {"newstat", "stat"},
    {"newlstat", "lstat"},
    {"newfstat", "fstat"},
    {"newuname", "uname"},
    {"sendfile64", "sendfile"},
    {"umount", "umount2"},
    {"mmap_pgoff", "mmap2"},
    {"llseek", "_llseek"},
    {"arm64_personality", "personality"},
}};

std::string call_name_of(std::string_view function) {
  for (const auto& [from, to] : renamed_calls) {
    if (function == from) {
      return std::string(to);
    }
  }
  return std::string(function);
}

// These replace the registers in which the kernel keeps the number of the call.
bool may_lose_number(std::string_view name) {
  return name == "rt_sigreturn" || name == "sigreturn" || name == "execve" || name == "execveat";
}

int error_in(Word result) {
  return result < 0 && result >= -max_errno ? static_cast<int>(-result) : 0;
}

// In recent kernels, the field __NAME_val holds what the argument NAME points to.
void add_buffers(Tracepoint& tracepoint) {
  for (std::size_t i = 0; i < tracepoint.values.size(); ++i) {
    const std::string name = fmt::format("__{}_val", tracepoint.values[i].name);
    if (const PayloadField* bytes = tracepoint.format->find(name)) {
      tracepoint.buffers.push_back({i, *bytes});
    }
  }
}

// In both kinds the first field is the number, and the arguments or the result follow.
std::optional<Tracepoint> recognise(const TracepointFormat& format) {
  const bool is_entry = format.name.starts_with("sys_enter");
  const std::string_view prefix = is_entry ? "sys_enter_" : "sys_exit_";
  const bool is_raw = format.group == "raw_syscalls" && format.name + '_' == prefix;
  const bool is_named = format.group == "syscalls" && format.name.starts_with(prefix) &&
                        format.name.size() > prefix.size();
  if (!(is_raw || is_named) || format.fields.empty() || format.fields[0].is_text()) {
    return std::nullopt;
  }
  Tracepoint tracepoint = {&format, is_entry,
                           is_raw ? "" : call_name_of(format.name.substr(prefix.size())),
                           format.fields[0]};
  for (const PayloadField& field : std::span(format.fields).subspan(1)) {
    if (!field.is_text() && tracepoint.values.size() < SyscallProvider::max_arguments) {
      tracepoint.values.push_back(field);
    }
  }
  add_buffers(tracepoint);
  return is_entry || !tracepoint.values.empty() ? std::optional(tracepoint) : std::nullopt;
}

void add_memory(const Tracepoint& tracepoint, std::string_view payload, Batch& batch) {
  // What the kernel puts after a string that it has cut, by default at 63 bytes.
  constexpr std::string_view cut_mark("...\0", 4);
  constexpr std::size_t usual_limit = 63;
  for (const auto& [argument, field] : tracepoint.buffers) {
    std::string_view bytes = field.bytes(payload).value_or("");
    bool is_cut = false;
    if (bytes.size() >= usual_limit + cut_mark.size() && bytes.ends_with(cut_mark)) {
      bytes.remove_suffix(cut_mark.size());
      is_cut = true;
    } else if (!bytes.ends_with('\0') && argument + 1 < tracepoint.values.size()) {
      // No string, but a buffer such as write's, whose length is the next argument.
      is_cut = std::cmp_less(bytes.size(), *tracepoint.values[argument + 1].integer(payload));
    }
    if (!bytes.empty()) {
      const Word address = *tracepoint.values[argument].integer(payload);
      batch.add_memory(static_cast<std::uint64_t>(address), bytes, is_cut);
    }
  }
}

}  // namespace

SyscallTracepoints::SyscallTracepoints(Catalogue& catalogue,
                                       std::span<const TracepointFormat* const> formats,
                                       const std::optional<SyscallTable>& table,
                                       const Signature& context) {
  choose(formats);
  if (chosen_.empty()) {
    return;
  }
  Signature signature = context;
  signature.has_memory |= std::ranges::any_of(
      chosen_, [](const Tracepoint& tracepoint) { return !tracepoint.buffers.empty(); });
  provider_.emplace(catalogue, signature);
  dense_calls_.resize(dense_numbers);
  if (table) {
    for (const auto& [number, name] : table->calls()) {
      call_of(number).name = name;
      rt_sigreturn_ = name == "rt_sigreturn" ? number : rt_sigreturn_;
    }
  }
  for (const Tracepoint& tracepoint : chosen_) {
    offer(tracepoint, table);
  }
}

// raw_syscalls tells every call. A call's own tracepoint adds nothing to that, unless it has
// strings.
void SyscallTracepoints::choose(std::span<const TracepointFormat* const> formats) {
  std::vector<Tracepoint> candidates;
  std::array<bool, 2> has_raw_side = {};
  for (const TracepointFormat* format : formats) {
    if (std::optional<Tracepoint> tracepoint = recognise(*format)) {
      has_raw_side[tracepoint->is_entry] |= tracepoint->call_name.empty();
      candidates.push_back(std::move(*tracepoint));
    }
  }
  for (Tracepoint& tracepoint : candidates) {
    if (tracepoint.call_name.empty() || !has_raw_side[tracepoint.is_entry] ||
        !tracepoint.buffers.empty()) {
      chosen_.push_back(std::move(tracepoint));
    }
  }
}

void SyscallTracepoints::offer(const Tracepoint& tracepoint,
                               const std::optional<SyscallTable>& table) {
  const bool is_raw = tracepoint.call_name.empty();
  if (!is_raw) {
    offer(tracepoint.is_entry, tracepoint.call_name);
  }
  if (!table) {
    return;
  }
  for (const auto& [number, name] : table->calls()) {
    if (is_raw) {
      offer(tracepoint.is_entry, name);
    } else if (name == tracepoint.call_name) {
      Call& call = call_of(number);
      (tracepoint.is_entry ? call.entry : call.exit).has_own_tracepoint = true;
    }
  }
}

ProbeId SyscallTracepoints::offer(bool is_entry, const std::string& name) {
  return is_entry ? provider_->offer_entry(name) : provider_->offer_return(name);
}

const Tracepoint* SyscallTracepoints::find(const TracepointFormat& format) const {
  const auto found = std::ranges::find(chosen_, &format, &Tracepoint::format);
  return found == chosen_.end() ? nullptr : &*found;
}

bool SyscallTracepoints::has_raw() const {
  return std::ranges::any_of(
      chosen_, [](const Tracepoint& tracepoint) { return tracepoint.call_name.empty(); });
}

void SyscallTracepoints::start(ProbeFilter& filter) {
  filter_ = &filter;
  if (!provider_) {
    return;
  }
  provider_->start(filter);
  for (int i = 0; i < SyscallProvider::max_arguments; ++i) {
    if (const Column column = provider_->argument_column(i)) {
      planned_arguments_.emplace_back(i, column);
    }
  }
  for (Tracepoint& tracepoint : chosen_) {
    tracepoint.needed_size = tracepoint.number.end();
    for (std::size_t i = 0; i < tracepoint.values.size(); ++i) {
      const Column column = provider_->argument_column(static_cast<int>(i));
      if (column || !tracepoint.is_entry) {
        tracepoint.planned.emplace_back(i, column);
        tracepoint.needed_size = std::max(tracepoint.needed_size, tracepoint.values[i].end());
      }
    }
    if (!tracepoint.buffers.empty()) {
      tracepoint.needed_size = std::string_view::npos;
    }
  }
}

// Only the table's calls, whose probes exist already: the others get their ids as they are met.
std::vector<SyscallTracepoints::PlainCall> SyscallTracepoints::plain_calls(
    const Tracepoint& tracepoint) {
  std::vector<PlainCall> calls;
  for (Word number = 0; std::cmp_less(number, dense_numbers); ++number) {
    const std::string& name = dense_calls_[number].name;
    if (name.empty() || (!tracepoint.call_name.empty() && name != tracepoint.call_name)) {
      continue;
    }
    const Side& side = side_of(tracepoint, number);
    const bool is_shadowed = side.is_shadowed(tracepoint);
    const bool has_memory = side.wants_memory && !tracepoint.buffers.empty();
    if (!side.loses_number && !has_memory) {
      if (tracepoint.is_entry) {
        plain_arguments_.resize(std::max<std::size_t>(plain_arguments_.size(), *side.probe + 1));
        plain_arguments_[*side.probe] = dense_calls_[number].arguments;
      }
      calls.push_back(
          {number, is_shadowed ? std::nullopt : side.probe, side.is_needed && !is_shadowed});
    }
  }
  return calls;
}

std::vector<PayloadField> SyscallTracepoints::plain_values(const Tracepoint& tracepoint) const {
  std::vector<PayloadField> fields;
  if (tracepoint.is_entry) {
    for (const auto& [index, column] : tracepoint.planned) {
      fields.push_back(tracepoint.values[index]);
    }
  } else if (provider_->wants_result()) {
    fields.push_back(tracepoint.values[0]);
  }
  return fields;
}

void SyscallTracepoints::set_plain_values(bool is_entry, ProbeId probe, std::string_view values,
                                          Batch& batch) const {
  for (std::size_t i = 0; i < values.size() / sizeof(Word); ++i) {
    Word value = 0;
    std::memcpy(&value, values.data() + (i * sizeof value), sizeof value);
    if (is_entry) {
      const auto& [index, column] = planned_arguments_[i];
      batch.set(column, plain_arguments_[probe].value(index, value));
    } else {
      provider_->set_result(value, error_in(value), batch);
    }
  }
}

void SyscallTracepoints::add_narrow_calls(const SyscallTable& table) {
  for (const auto& [number, name] : table.calls()) {
    sparse_calls_[narrow_numbers + number].name = name;
  }
}

SyscallTracepoints::Call& SyscallTracepoints::sparse_call(Word number) {
  const bool has_room = sparse_calls_.size() < max_sparse_calls || number == no_number;
  return has_room || sparse_calls_.contains(number) ? sparse_calls_[number] : other_calls_;
}

void SyscallTracepoints::meet(const Tracepoint& tracepoint, Word number, Call& call, Side& side) {
  if (call.name.empty()) {
    call.name =
        tracepoint.call_name.empty() ? fmt::format("syscall_{}", number) : tracepoint.call_name;
  }
  if (tracepoint.is_entry && !tracepoint.planned.empty()) {
    call.arguments =
        CallArguments(call.name, number >= narrow_numbers ||
                                     (tracepoint.call_name.empty() && tracepoint.number.size == 4));
  }
  side.probe = offer(tracepoint.is_entry, call.name);
  const ProbeFilter::Wanted& wanted = (*filter_)[*side.probe];
  side.loses_number = number == no_number || may_lose_number(call.name);
  side.is_needed = wanted.is_enabled || side.loses_number;
  side.wants_memory = wanted.memory;
}

void SyscallTracepoints::enter(const Tracepoint& tracepoint, Word number, std::string_view payload,
                               const Moment& moment, Batch& batch) {
  const Side& side = side_of(tracepoint, number);
  if (side.loses_number) [[unlikely]] {
    entered_[moment.thread.tid] = number;
    // Whichever thread executes a program returns as the process's first.
    if (call_of(number).name == "execveat") {
      entered_[moment.thread.pid] = number;
    }
  }
  if (side.is_shadowed(tracepoint) || !provider_->entered(*side.probe, moment, batch)) {
    return;
  }
  const CallArguments& arguments = call_of(number).arguments;
  for (const auto& [index, column] : tracepoint.planned) {
    batch.set(column, arguments.value(index, *tracepoint.values[index].integer(payload)));
  }
  if (side.wants_memory) {
    add_memory(tracepoint, payload, batch);
  }
}

void SyscallTracepoints::leave(const Tracepoint& tracepoint, Word number, std::string_view payload,
                               const Moment& moment, Batch& batch) {
  if (number == no_number || side_of(tracepoint, number).loses_number) [[unlikely]] {
    number = recall_number(moment.thread, number);
  }
  const Side& side = side_of(tracepoint, number);
  if (side.is_shadowed(tracepoint)) {
    return;
  }
  const PayloadField& field = tracepoint.values[0];
  Word result = *field.integer(payload);
  const int error = error_in(result);
  if (field.size == 4 || number >= narrow_numbers) {
    // Any other negative result of a 32-bit kernel is an address in the upper half.
    result = static_cast<std::uint32_t>(result);
  }
  provider_->returned(*side.probe, moment, result, error, batch);
}

// rt_sigreturn, and on some architectures execve, returns with the number -1. On x86, an execveat
// that succeeds returns with that of execve.
Word SyscallTracepoints::recall_number(const Thread& thread, Word number) {
  Word entered = rt_sigreturn_.value_or(no_number);
  if (const auto found = entered_.find(thread.tid); found != entered_.end()) {
    entered = found->second;
    entered_.erase(found);
  }
  return number == no_number || call_of(entered).name == "execveat" ? entered : number;
}

}  // namespace dtq
