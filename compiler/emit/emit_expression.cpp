#include <stdexcept>

#include "compiler/check/field_use.h"
#include "compiler/check/value_flow.h"
#include "compiler/emit/clause_emitter.h"

namespace dtq {

using tree::Arithmetic;
using tree::Context;
using tree::Op;

void ClauseEmitter::discard(const Node& node) {
  if (node.type.is_composite()) {
    readable(place(node), node.type->size, node);  // which may fault
  } else {
    value(node);
  }
}

std::vector<llvm::Value*> ClauseEmitter::values(std::span<const Node* const> nodes) {
  std::vector<Value*> result;
  result.reserve(nodes.size());
  for (const Node* node : nodes) {
    result.push_back(value(*node));
  }
  return result;
}

// A statement's value is 0. Composites are places, not values.
llvm::Value* ClauseEmitter::value(const Node& node) {
  switch (node.op) {
    case Op::constant:
      return b_.word(node.value);
    case Op::literal:
      return b_.load_word(b_.word_at(frame_pointer(offsetof(Frame, literals)), node.index));
    case Op::context:
      return context(node);
    case Op::field:
      return field(node);
    case Op::variable:
    case Op::element:
    case Op::dereference:
    case Op::member:
    case Op::subscript:
      return load(place(node), node);
    case Op::arithmetic: {
      if (has_fresh_text(node) &&
          (node.arithmetic == Arithmetic::equal || node.arithmetic == Arithmetic::not_equal)) {
        return compare_texts(node);
      }
      const std::vector<Value*> operands = values(node.operands);
      return node[0].type.is_real() ? real_arithmetic(node.arithmetic, operands[0], operands[1])
                                    : arithmetic(node, operands[0], operands[1]);
    }
    case Op::compare_strings: {
      const std::vector<Value*> operands = look_at_operands(node);
      return b_.call(services_.compare_strings, firing_.frame, operands[0], operands[1]);
    }
    case Op::logical_and:
      return choose(value(node[0]), [&] { return value(node[1]); }, [&] { return b_.word(0); });
    case Op::logical_or:
      return choose(value(node[0]), [&] { return b_.word(1); }, [&] { return value(node[1]); });
    case Op::conditional:
      return choose(value(node[0]), [&] { return value(node[1]); }, [&] { return value(node[2]); });
    case Op::sequence:
      if (!node.type.is(TypeKind::nothing)) {
        discard(node[0]);
        return value(node[1]);
      }
      for (const Node* statement : node.operands) {
        discard(*statement);
      }
      return b_.word(0);
    case Op::bytes_at: {
      const std::vector<Value*> operands = values(node.operands);
      return checked(b_.call(services_.bytes_at, firing_.frame, operands[0], operands[1]), node);
    }
    case Op::replace_character: {
      const std::vector<Value*> operands = values(node.operands);
      return checked(b_.call(services_.replace_character, firing_.frame, operands[0], operands[1],
                             operands[2]),
                     node);
    }
    case Op::assign: {
      Value* assigned = value(node[1]);  // as in DTrace, before the target's keys
      const Place target = place(node[0]);
      store(target, assigned, node);
      return target.bit_field == nullptr
                 ? assigned
                 : b_.extend(assigned, target.bit_field->bit_width, node.type->is_signed);
    }
    case Op::update:
      return update(node);
    case Op::call:
      return emit_call(node);
    case Op::aggregate:
      aggregate(node);
      return b_.word(0);
    case Op::loop:
      loop(node);
      return b_.word(0);
    case Op::loop_key:
      return b_.load_word(b_.word_at(loop_key_, node.index));
    case Op::assertion:
      assertion(node);
      return b_.word(0);
    case Op::witness:
      return witness(node);
    default:
      return convert(node);
  }
}

llvm::Value* ClauseEmitter::convert(const Node& node) {
  const Node& operand = node[0];
  const auto intern = [&](Word (*service)(Frame*, const void*, Word), const Place& from) {
    const std::size_t size = operand.type->size;
    return b_.call(service, firing_.frame, readable(from, size, node), b_.word(size));
  };
  switch (node.op) {
    case Op::retype:
      return value(operand);
    case Op::narrow:
      return b_.extend(value(operand), node.type->size * 8, node.type->is_signed);
    case Op::to_real:
      return rounded(operand.type.is_real() ? value(operand) : to_real(sample(operand)), node.type);
    case Op::truncate:
      return truncate(value(operand), node);
    case Op::as_key:
      return as_key(value(operand));
    case Op::address_of: {
      // What has no address of its own gets that of a read-only copy.
      const Place from = place(operand);
      if (from.element != nullptr) {
        Place whole = from;
        whole.offset = b_.word(0);
        const std::size_t size = from.element->type->size;
        Value* copy = b_.call(services_.intern_bytes, firing_.frame, readable(whole, size, node),
                              b_.word(size));
        return b_.CreateAdd(string_address(copy), from.offset);
      }
      return from.guest != nullptr ? from.guest
                                   : string_address(intern(services_.intern_bytes, from));
    }
    case Op::string_address:
      return string_address(value(operand));
    case Op::string_at:
      if (operand.type.is(TypeKind::array)) {
        return intern(services_.intern_text, place(operand));
      }
      return checked(b_.call(services_.string_at, firing_.frame, value(operand)), node);
    case Op::bytes_of:
      return intern(services_.intern_bytes, place(operand));
    case Op::not_null:
      return not_null(value(operand), node);
    default:
      throw std::logic_error("the checker left a node that has no value");
  }
}

llvm::Value* ClauseEmitter::string_address(Value* string) {
  Value* address = b_.CreateOr(b_.CreateShl(string, guest::offset_bits), guest::strings);
  return b_.CreateSelect(b_.CreateIsNull(string), b_.word(0), address);
}

llvm::Value* ClauseEmitter::context(const Node& node) {
  const auto of_row = [&](std::size_t offset, bool is_signed) {
    return b_.load_integer(b_.at(firing_.row, offset), sizeof(std::uint32_t), is_signed);
  };
  const auto time = [&] { return b_.load_word(b_.at(firing_.row, offsetof(Row, time))); };
  switch (static_cast<Context>(node.index)) {
    case Context::timestamp:
      return time();
    case Context::walltimestamp:
      return b_.CreateAdd(time(), b_.load_word(frame_member(offsetof(Frame, wall_clock_offset))));
    case Context::pid:
      return of_row(offsetof(Row, thread.pid), true);
    case Context::tid:
      return of_row(offsetof(Row, thread.tid), true);
    case Context::execname: {
      // Linux keeps 15 bytes of a name, and some traces a few more.
      constexpr std::size_t longest_name = 64;
      Value* name = of_row(offsetof(Row, thread.execname), false);
      return plan_.program.options.longest_string() < longest_name
                 ? b_.call(services_.shorten_string, firing_.frame, name)
                 : name;
    }
    case Context::thread_address: {
      // From the tid alone, since stdlib/current.d works out another thread's pr_addr the same way.
      // Idle threads all have tid 0, so their slots tell them apart.
      Value* tid = of_row(offsetof(Row, thread.tid), false);
      Value* slot = b_.CreateShl(of_row(offsetof(Row, thread.slot), false), 3);
      return b_.CreateOr(b_.CreateSelect(b_.CreateIsNull(tid), slot, b_.CreateShl(tid, 24)),
                         guest::tasks);
    }
    case Context::probe_id:
      return of_row(offsetof(Row, probe), false);
    case Context::enabled_probe_id:
      return b_.CreateOr(b_.CreateShl(of_row(offsetof(Row, probe), false), 32), clause_);
    default:
      break;
  }
  const std::size_t part = node.index - static_cast<std::size_t>(Context::provider);
  const std::size_t offset = offsetof(ProbeEntry, names) + (part * sizeof(StringId));
  return b_.load_integer(b_.at(probe_entry(b_, firing_), offset), sizeof(StringId), false);
}

llvm::Value* ClauseEmitter::is_present(ColumnMask any_of) {
  Value* missing = b_.load_word(b_.at(firing_.row, offsetof(Row, missing)));
  return b_.CreateICmpNE(b_.CreateAnd(missing, any_of), b_.word(any_of));
}

llvm::Value* ClauseEmitter::field(const Node& node, std::size_t loan) {
  const CapturePlan& capture = plan_.program.plan;
  const Column column = capture.column(node.name, tree::column_type(node));
  const Column integers = node.type.is_real() ? capture.integer_column(node.name) : Column();
  Value* has_it = is_present(column.mask() | integers.mask());
  if (node.value == tree::field_use::tested) {
    return b_.CreateZExt(has_it, b_.getInt64Ty());
  }
  if (node.value == tree::field_use::read) {
    fault_if(b_.CreateNot(has_it), FaultKind::missing_field, b_.word(column.index()), node);
  }
  if (integers) {
    return real_field(node, column, integers);
  }
  // A string that was never set is empty.
  Value* raw = b_.load_word(b_.word_at(firing_.values, column.index()));
  if (node.type.is_stack()) {
    return b_.call(services_.intern_stack, firing_.frame, raw);
  }
  if (!node.type.is_string()) {
    return raw;
  }
  if (loan != 0) {
    return b_.call(services_.lend_field, firing_.frame, raw, b_.word(loan));
  }
  plan_.program.interned_columns |= column.mask();
  return b_.call(services_.intern_field, firing_.frame, raw);
}

llvm::Value* ClauseEmitter::arithmetic(const Node& node, Value* left, Value* right) {
  const auto compare = [&](llvm::CmpInst::Predicate if_signed) {
    const bool as_it_is = node.is_signed || llvm::ICmpInst::isEquality(if_signed);
    const auto predicate = as_it_is ? if_signed : llvm::ICmpInst::getUnsignedPredicate(if_signed);
    return b_.CreateZExt(b_.CreateICmp(predicate, left, right), b_.getInt64Ty());
  };
  // What is unsigned, or is to be narrowed by a declared type, wraps around.
  const bool is_exact = node.is_signed && node.type->size == sizeof(Word);
  const auto exact = [&](llvm::Intrinsic::ID how) {
    // Only an update has a signed result with an unsigned operand.
    if (const Node& amount = node[1]; !amount.type->is_signed &&
                                      amount.type->size == sizeof(Word) &&
                                      !may_be_negative(amount, script_)) {
      fault_if(b_.CreateIsNeg(right), FaultKind::overflow, left, node);
    }
    return unless_overflowing(how, left, right, node);
  };
  const auto shifted = [&](Value* partly, Value* wholly) {
    return b_.CreateSelect(b_.CreateICmpULT(right, b_.word(64)), partly, wholly);
  };
  switch (node.arithmetic) {
    case Arithmetic::add:
      return is_exact ? exact(llvm::Intrinsic::sadd_with_overflow) : b_.CreateAdd(left, right);
    case Arithmetic::subtract:
      return is_exact ? exact(llvm::Intrinsic::ssub_with_overflow) : b_.CreateSub(left, right);
    case Arithmetic::multiply:
      return is_exact ? exact(llvm::Intrinsic::smul_with_overflow) : b_.CreateMul(left, right);
    case Arithmetic::divide:
    case Arithmetic::remainder:
      return divide(node, left, right);
    case Arithmetic::shift_left:
      return shifted(b_.CreateShl(left, right), b_.word(0));
    case Arithmetic::shift_right:
      return node.is_signed ? shifted(b_.CreateAShr(left, right), b_.CreateAShr(left, 63))
                            : shifted(b_.CreateLShr(left, right), b_.word(0));
    case Arithmetic::bit_and:
      return b_.CreateAnd(left, right);
    case Arithmetic::bit_or:
      return b_.CreateOr(left, right);
    case Arithmetic::bit_xor:
      return b_.CreateXor(left, right);
    case Arithmetic::equal:
      return compare(llvm::CmpInst::ICMP_EQ);
    case Arithmetic::not_equal:
      return compare(llvm::CmpInst::ICMP_NE);
    case Arithmetic::less:
      return compare(llvm::CmpInst::ICMP_SLT);
    case Arithmetic::less_equal:
      return compare(llvm::CmpInst::ICMP_SLE);
    case Arithmetic::greater:
      return compare(llvm::CmpInst::ICMP_SGT);
    case Arithmetic::greater_equal:
      break;
  }
  return compare(llvm::CmpInst::ICMP_SGE);
}

llvm::Value* ClauseEmitter::unless_overflowing(llvm::Intrinsic::ID how, Value* left, Value* right,
                                               const Node& culprit) {
  Value* outcome = b_.CreateBinaryIntrinsic(how, left, right);
  fault_if(b_.CreateExtractValue(outcome, 1), FaultKind::overflow, left, culprit);
  return b_.CreateExtractValue(outcome, 0);
}

llvm::Value* ClauseEmitter::divide(const Node& node, Value* left, Value* right) {
  const bool is_quotient = node.arithmetic == Arithmetic::divide;
  fault_if(b_.CreateIsNull(right), FaultKind::division_by_zero, b_.word(0), node);
  if (!node.is_signed) {
    return is_quotient ? b_.CreateUDiv(left, right) : b_.CreateURem(left, right);
  }
  // The least integer over -1 has no quotient, and would trap the processor even for its remainder.
  Value* overflows = b_.CreateAnd(b_.CreateICmpEQ(left, b_.word(std::uint64_t{1} << 63)),
                                  b_.CreateICmpEQ(right, b_.word(~std::uint64_t{0})));
  if (is_quotient) {
    fault_if(overflows, FaultKind::overflow, left, node);
    return b_.CreateSDiv(left, right);
  }
  return b_.CreateSRem(left, b_.CreateSelect(overflows, b_.word(1), right));
}

llvm::Value* ClauseEmitter::choose(Value* condition, llvm::function_ref<Value*()> if_true,
                                   llvm::function_ref<Value*()> if_false) {
  llvm::BasicBlock* on_true = b_.block("true");
  llvm::BasicBlock* on_false = b_.block("false");
  llvm::BasicBlock* join = b_.block("join");
  b_.CreateCondBr(b_.CreateIsNotNull(condition), on_true, on_false);
  llvm::PHINode* result = nullptr;
  for (const auto& [start, branch] : {std::pair{on_true, if_true}, {on_false, if_false}}) {
    b_.SetInsertPoint(start);
    Value* outcome = branch();
    result = result != nullptr ? result : Builder(join).CreatePHI(outcome->getType(), 2);
    result->addIncoming(outcome, b_.GetInsertBlock());
    b_.CreateBr(join);
  }
  b_.SetInsertPoint(join);
  return result;
}

}  // namespace dtq
