#include "runtime/trace/live/user/function_exits.h"

#include <Zydis/Zydis.h>

#include <algorithm>
#include <array>
#include <set>

namespace dtq::live::user {
namespace {

struct Instruction {
  ZydisDecodedInstruction facts;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;

  bool is_jump() const { return facts.meta.category == ZYDIS_CATEGORY_UNCOND_BR; }
  bool is_return() const { return facts.mnemonic == ZYDIS_MNEMONIC_RET; }
  bool ends_run() const {
    return is_jump() || is_return() || facts.mnemonic == ZYDIS_MNEMONIC_UD2 ||
           facts.mnemonic == ZYDIS_MNEMONIC_HLT || facts.mnemonic == ZYDIS_MNEMONIC_INT3;
  }
  ZydisRegister first_register() const {
    return operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER ? operands[0].reg.value
                                                           : ZYDIS_REGISTER_NONE;
  }
};

class ExitFinder {
 public:
  ExitFinder(ProgramFile& file, std::uint64_t entry)
      : file_(file), code_(file.bytes()), entry_(entry) {
    ZydisDecoderInit(&decoder_,
                     file.is_narrow() ? ZYDIS_MACHINE_MODE_LEGACY_32 : ZYDIS_MACHINE_MODE_LONG_64,
                     file.is_narrow() ? ZYDIS_STACK_WIDTH_32 : ZYDIS_STACK_WIDTH_64);
  }

  std::optional<std::vector<FunctionExit>> find() {
    for (pending_ = {entry_}; !pending_.empty();) {
      const std::uint64_t start = pending_.back();
      pending_.pop_back();
      // Only all of a function has the cases of its switches and its handlers of exceptions.
      const symbols::ElfFunction* function = file_.function_around(start);
      if (function != nullptr ? !read(function->file_offset, function->file_offset + function->size)
                              : !read(start, std::nullopt)) {
        return std::nullopt;
      }
    }
    return std::move(exits_);
  }

 private:
  // Without an end, as far as the code can run on.
  bool read(std::uint64_t start, std::optional<std::uint64_t> end) {
    Instruction next = {};
    ZydisRegister sum = ZYDIS_REGISTER_NONE;
    for (std::uint64_t at = start;
         (end ? at < *end : at == start || !next.ends_run()) && seen_.insert(at).second;
         at += next.facts.length) {
      if (at >= code_.size() ||
          !ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder_, code_.data() + at, code_.size() - at,
                                               &next.facts, next.operands.data()))) {
        return false;
      }
      const bool is_branch = next.is_jump() || next.facts.meta.category == ZYDIS_CATEGORY_COND_BR;
      if (next.is_return()) {
        exits_.push_back({at, false, start != entry_ || !end});
      } else if (is_branch && next.operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        pending_.push_back(at + next.facts.length + next.operands[0].imm.value.s);
      } else if (is_branch && !is_switch(next, sum)) {
        exits_.push_back({at, true, at != entry_});
      }
      sum = next.facts.mnemonic == ZYDIS_MNEMONIC_ADD ? next.first_register() : sum;
    }
    return true;
  }

  // A switch takes an address from a table, or adds an offset from one to the table's address.
  static bool is_switch(const Instruction& jump, ZydisRegister last_sum) {
    const ZydisDecodedOperand& target = jump.operands[0];
    return target.type == ZYDIS_OPERAND_TYPE_MEMORY
               ? target.mem.base == ZYDIS_REGISTER_NONE && target.mem.index != ZYDIS_REGISTER_NONE
               : jump.first_register() == last_sum;
  }

  ProgramFile& file_;
  std::string_view code_;
  std::uint64_t entry_;
  ZydisDecoder decoder_ = {};
  std::vector<std::uint64_t> pending_;
  std::set<std::uint64_t> seen_;
  std::vector<FunctionExit> exits_;
};

}  // namespace

std::optional<std::vector<FunctionExit>> find_exits(ProgramFile& file, std::uint64_t offset) {
  return ExitFinder(file, offset).find();
}

}  // namespace dtq::live::user
