#include "runtime/trace/symbols/call_frames.h"

#include <array>
#include <cstdlib>
#include <span>
#include <utility>

#include "runtime/trace/symbols/libdw.h"
#include "runtime/trace/symbols/registers.h"

namespace dtq::symbols {
namespace {

Formula formula_of(std::span<const Dwarf_Op> operations) {
  const Dwarf_Op& first = operations.front();
  const bool is_in_frame = first.atom == DW_OP_call_frame_cfa;
  if (operations.size() == 1 && is_in_frame) {
    return {};
  }
  if (operations.size() == 2 && is_in_frame && operations[1].atom == DW_OP_plus_uconst) {
    return {.offset = static_cast<std::int64_t>(operations[1].number)};
  }
  if (operations.size() == 1 && (first.atom == DW_OP_bregx || first.atom == DW_OP_regx) &&
      first.number < Registers::most) {
    return {static_cast<std::uint8_t>(first.number),
            first.atom == DW_OP_bregx ? static_cast<std::int64_t>(first.number2) : 0};
  }
  Formula formula;
  for (const Dwarf_Op& operation : operations) {
    formula.operations.push_back({operation.atom, operation.number, operation.number2});
  }
  return formula;
}

// libdw gives no operations for a register that is undefined, and not even room for them if it is
// unchanged. Only for the return address does the difference matter.
std::optional<SavedRegister> saved_register(Dwarf_Frame* frame, std::uint8_t number,
                                            bool is_return_address) {
  std::array<Dwarf_Op, 3> room = {};
  Dwarf_Op* first = nullptr;
  std::size_t count = 0;
  if (libdw().dwarf_frame_register(frame, number, room.data(), &first, &count) != 0) {
    return std::nullopt;
  }
  if (count == 0) {
    return is_return_address && first == nullptr
               ? std::optional(SavedRegister{number, true, {.base = number}})
               : std::nullopt;
  }
  const bool is_computed = count > 1 && first[count - 1].atom == DW_OP_stack_value;
  return SavedRegister{number, is_computed || first->atom == DW_OP_regx,
                       formula_of({first, count - (is_computed ? 1 : 0)})};
}

std::optional<FrameRule> rule_in(Dwarf_CFI* table, std::uint64_t address) {
  Dwarf_Frame* frame = nullptr;
  if (table == nullptr || libdw().dwarf_cfi_addrframe(table, address, &frame) != 0) {
    return std::nullopt;
  }
  const std::unique_ptr<Dwarf_Frame, decltype(&std::free)> owner(frame, &std::free);
  bool is_signal_frame = false;
  const int return_column = libdw().dwarf_frame_info(frame, nullptr, nullptr, &is_signal_frame);
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (return_column < 0 || std::cmp_greater_equal(return_column, Registers::most) ||
      libdw().dwarf_frame_cfa(frame, &operations, &count) != 0 || count == 0) {
    return std::nullopt;
  }
  FrameRule rule = {.frame_address = formula_of({operations, count}),
                    .is_signal_frame = is_signal_frame};
  for (int number = 0; number <= return_column; ++number) {
    if (std::optional<SavedRegister> saved =
            saved_register(frame, number, number == return_column)) {
      rule.saved.push_back(std::move(*saved));
    }
  }
  return rule;
}

// libdw reads all of a file's DWARF at once, so only one that has the section is given to it.
Dwarf* open_debug_frame(const ElfFile& file) {
  const bool has_it = file.has_section(".debug_frame") || file.has_section(".zdebug_frame");
  return has_it ? libdw().dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr) : nullptr;
}

}  // namespace

CallFrames::CallFrames(ElfFile file, std::optional<ElfFile> debug_file)
    : file_(std::move(file)),
      eh_frame_(libdw().dwarf_getcfi_elf(file_.handle()), libdw().dwarf_cfi_end),
      dwarf_(open_debug_frame(file_), libdw().dwarf_end) {
  file_.close_descriptor();
  if (!dwarf_ && debug_file) {
    dwarf_.reset(open_debug_frame(*debug_file));
    if (dwarf_) {
      debug_file->close_descriptor();
      debug_file_ = std::move(debug_file);
    }
  }
}

std::optional<FrameRule> CallFrames::rule_at(std::uint64_t address) const {
  if (std::optional<FrameRule> rule = rule_in(eh_frame_.get(), address)) {
    return rule;
  }
  return rule_in(libdw().dwarf_getcfi(dwarf_.get()), address);
}

}  // namespace dtq::symbols
