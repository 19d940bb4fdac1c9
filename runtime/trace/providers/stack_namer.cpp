#include "runtime/trace/providers/stack_namer.h"

#include <optional>
#include <span>
#include <utility>

#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/symbols/registers.h"

namespace dtq {

template <typename Name>
Word StackNamer::recall(std::string_view chain, std::int32_t owner, Name name) {
  const std::span addresses(reinterpret_cast<const std::uint64_t*>(chain.data()),
                            chain.size() / sizeof(Word));
  std::uint64_t hash = static_cast<std::uint32_t>(owner);
  for (const std::uint64_t address : addresses) {
    hash = std::rotl(hash, 7) + address;
  }
  chains_.resize(places);
  KnownChain& known = chains_[(hash * 0x9e37'79b9'7f4a'7c15 >> 32) % places];
  if (known.owner != owner || known.changes != symbolizer_->changes() || known.chain != chain) {
    known.owner = owner;
    known.changes = symbolizer_->changes();
    known.chain = chain;
    known.stack = name(addresses);
    known.turn = 0;
  }
  if (std::exchange(known.turn, rows_->turn()) != rows_->turn()) {
    known.text = rows_->batch().keep_text(known.stack);
  }
  return known.text;
}

Word StackNamer::kernel_stack(const Event& event) {
  const std::optional<std::string_view> chain = event.part(kernel_stack_part);
  if (!chain) {
    return rows_->batch().keep_text(event.part(kernel_frames_part).value_or(if_absent_));
  }
  const bool is_sample = event.header.kind == counter_sampled;
  return recall(*chain, is_sample ? -2 : -3, [&](std::span<const std::uint64_t> addresses) {
    return symbolizer_->kernel_stack(
        addresses, is_sample ? symbols::TakenBy::sample : symbols::TakenBy::tracepoint);
  });
}

Word StackNamer::user_stack(const Event& event, const Moment& moment) {
  const std::int32_t pid = event.header.pid;
  if (const std::optional<std::string_view> chain = event.part(user_chain_part)) {
    return recall(*chain, pid, [&](std::span<const std::uint64_t> addresses) {
      return symbolizer_->user_stack(pid, moment.time, addresses);
    });
  }
  std::optional<symbols::Registers> registers;
  symbols::StackCopy copy;
  event.for_each_part([&](const Part& part) {
    if (part.kind == registers_part) {
      registers = symbols::registers_from_ptrace(part.bytes);
    } else if (part.kind == sampled_registers_part) {
      registers = symbols::registers_from_perf(
          part.address, part.bytes,
          symbols::processor_of(rows_->contents().info.architecture, part.is_cut));
    } else if (part.kind == user_stack_part) {
      copy = {part.bytes, part.is_cut};
    }
  });
  if (!registers) {
    return rows_->batch().keep_text(event.part(user_frames_part).value_or(if_absent_));
  }
  const std::string_view native = symbolizer_->unwind(pid, moment.time, *registers, copy);
  return rows_->batch().keep_text(
      rows_->contents().info.is_live ? python_.mix(event, moment.time, native) : native);
}

}  // namespace dtq
