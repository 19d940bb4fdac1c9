// Doubles. Each is given and returned as its bits.

#include <llvm/IR/Intrinsics.h>

#include <limits>

#include "compiler/check/value_flow.h"
#include "compiler/emit/clause_emitter.h"
#include "runtime/base/real_order.h"

namespace dtq {

using tree::Arithmetic;

llvm::Value* ClauseEmitter::real_field(const Node& node, Column reals, Column integers) {
  Value* integer = b_.load_word(b_.word_at(firing_.values, integers.index()));
  return b_.CreateSelect(
      is_present(reals.mask()), b_.load_word(b_.word_at(firing_.values, reals.index())),
      to_real({integer, node.is_signed ? b_.CreateIsNeg(integer) : b_.getFalse()}));
}

llvm::Value* ClauseEmitter::real_arithmetic(Arithmetic how, Value* left, Value* right) {
  left = b_.real(left);
  right = b_.real(right);
  const auto compare = [&](llvm::CmpInst::Predicate predicate) {
    return b_.CreateZExt(b_.CreateFCmp(predicate, left, right), b_.getInt64Ty());
  };
  switch (how) {
    case Arithmetic::add:
      return b_.bits(b_.CreateFAdd(left, right));
    case Arithmetic::subtract:
      return b_.bits(b_.CreateFSub(left, right));
    case Arithmetic::multiply:
      return b_.bits(b_.CreateFMul(left, right));
    case Arithmetic::divide:
      return b_.bits(b_.CreateFDiv(left, right));
    case Arithmetic::equal:
      return compare(llvm::CmpInst::FCMP_OEQ);
    case Arithmetic::not_equal:
      return compare(llvm::CmpInst::FCMP_UNE);
    case Arithmetic::less:
      return compare(llvm::CmpInst::FCMP_OLT);
    case Arithmetic::less_equal:
      return compare(llvm::CmpInst::FCMP_OLE);
    case Arithmetic::greater:
      return compare(llvm::CmpInst::FCMP_OGT);
    default:
      return compare(llvm::CmpInst::FCMP_OGE);
  }
}

llvm::Value* ClauseEmitter::to_real(const Sample& integer) {
  Value* magnitude = b_.CreateUIToFP(
      b_.CreateSelect(integer.is_negative, b_.CreateNeg(integer.bits), integer.bits),
      b_.getDoubleTy());
  return b_.bits(b_.CreateSelect(integer.is_negative, b_.CreateFNeg(magnitude), magnitude));
}

llvm::Value* ClauseEmitter::rounded(Value* real, Type type) {
  return type->size == sizeof(double)
             ? real
             : b_.bits(b_.CreateFPExt(b_.CreateFPTrunc(b_.real(real), b_.getFloatTy()),
                                      b_.getDoubleTy()));
}

llvm::Value* ClauseEmitter::truncate(Value* real, const Node& node) {
  const auto [low, high] = tree::truncation_bounds(node.type);
  Value* fits = b_.CreateAnd(real_arithmetic(Arithmetic::greater, real, b_.word(word_of(low))),
                             real_arithmetic(Arithmetic::less, real, b_.word(word_of(high))));
  fault_if(b_.CreateIsNull(fits), FaultKind::bad_cast, real, node);
  return node.type->is_signed ? b_.CreateFPToSI(b_.real(real), b_.getInt64Ty())
                              : b_.CreateFPToUI(b_.real(real), b_.getInt64Ty());
}

// Adding 0 turns -0 into 0.
llvm::Value* ClauseEmitter::as_key(Value* real) {
  return b_.CreateSelect(b_.CreateFCmpUNO(b_.real(real), b_.real(real)),
                         b_.word(ordered_of(std::numeric_limits<double>::quiet_NaN())),
                         real_arithmetic(Arithmetic::add, real, b_.word(0)));
}

// As ordered_of().
llvm::Value* ClauseEmitter::ordered(Value* real) {
  Value* key = as_key(real);
  return b_.CreateSelect(b_.CreateIsNeg(key),
                         b_.CreateSub(b_.word(std::numeric_limits<Word>::min()), key), key);
}

llvm::Value* ClauseEmitter::update_by_real(const Node& node, Value* before, Value* amount) {
  if (node.type.is_real()) {
    return rounded(real_arithmetic(node.arithmetic, before, amount), node.type);
  }
  Value* real = to_real({before, node.type->is_signed ? b_.CreateIsNeg(before) : b_.getFalse()});
  return truncate(real_arithmetic(node.arithmetic, real, amount), node);
}

}  // namespace dtq
