// `@name[keys] = function(...)`: one call to find the key's words, and the update in line.
#include <limits>

#include "compiler/check/value_flow.h"
#include "compiler/emit/clause_emitter.h"

namespace dtq {

void ClauseEmitter::aggregate(const Node& node) {
  const std::size_t key_words = script_.aggregations[node.index].keys.size();
  const std::vector<Value*> keys = values(std::span(node.operands).first(key_words));
  // count() has no sample, and the weight is optional.
  const auto rest = std::span(node.operands).subspan(key_words);
  const Sample given = rest.empty() ? Sample{b_.word(1), b_.getFalse()} : sample(*rest[0]);
  Value* weight = nullptr;
  if (rest.size() > 1) {
    const Sample amount = sample(*rest[1]);
    fault_if(is_beyond_word(amount), FaultKind::overflow, amount.bits, node);
    weight = amount.bits;
  }

  Value* key = spill(keys, node);
  Value* aggregation =
      b_.load_pointer(b_.word_at(frame_pointer(offsetof(Frame, aggregations)), node.index));
  Value* words = b_.call(services_.table_access(key_words).words_for_sample, aggregation, key);
  unless_dropped(b_.CreateIsNull(words), node, [&] { accumulate(node, words, given, weight); });
}

ClauseEmitter::Sample ClauseEmitter::sample(const Node& node) {
  if (node.type.is_real()) {
    Value* bits = ordered(value(node));
    return {bits, b_.CreateIsNeg(bits)};
  }
  const bool is_unsigned_word = !node.type->is_signed && node.type->size == sizeof(Word);
  // The difference of two unsigned numbers may be beyond a word on either side.
  if (is_unsigned_word && node.type.is_integer() && node.op == tree::Op::arithmetic &&
      node.arithmetic == tree::Arithmetic::subtract) {
    Value* left = wide(sample(node[0]));
    Value* difference = b_.CreateSub(left, wide(sample(node[1])));
    return {b_.CreateTrunc(difference, b_.getInt64Ty()), b_.CreateIsNeg(difference)};
  }
  Value* bits = value(node);
  const bool has_sign = !is_unsigned_word || may_be_negative(node, script_);
  return {bits, has_sign ? b_.CreateIsNeg(bits) : b_.getFalse()};
}

llvm::Value* ClauseEmitter::wide(const Sample& sample) {
  return b_.CreateOr(b_.CreateZExt(sample.bits, b_.getInt128Ty()),
                     b_.CreateShl(b_.CreateSExt(sample.is_negative, b_.getInt128Ty()), 64));
}

llvm::Value* ClauseEmitter::is_beyond_word(const Sample& sample) {
  return b_.CreateXor(b_.CreateIsNeg(sample.bits), sample.is_negative);
}

void ClauseEmitter::accumulate(const Node& node, Value* words, const Sample& sample,
                               Value* weight) {
  const auto change = [&](Value* address, llvm::Type* type, auto changed) {
    const llvm::Align alignment(sizeof(Word));
    b_.CreateAlignedStore(changed(b_.CreateAlignedLoad(type, address, alignment)), address,
                          alignment);
  };
  const auto add = [&](Value* address, Value* amount) {
    change(address, amount->getType(), [&](Value* total) { return b_.CreateAdd(total, amount); });
  };
  const auto keep = [&](llvm::Intrinsic::ID which) {
    change(words, b_.getInt128Ty(),
           [&](Value* kept) { return b_.CreateBinaryIntrinsic(which, kept, wide(sample)); });
  };
  const Aggregator& aggregator = script_.aggregations[node.index].aggregator;
  if (aggregator.has_cells()) {
    Value* is_kept = b_.call(services_.add_sample, firing_.frame, b_.word(node.index), words,
                             sample.bits, b_.CreateZExt(sample.is_negative, b_.getInt64Ty()));
    unless_dropped(b_.CreateIsNull(is_kept), node, [] {});
    return;
  }
  switch (aggregator.function()) {
    case AggregatingFunction::count:
      add(words, b_.word(1));
      break;
    case AggregatingFunction::sum:
      add(words, wide(sample));
      break;
    case AggregatingFunction::min:
      keep(llvm::Intrinsic::smin);
      break;
    case AggregatingFunction::max:
      keep(llvm::Intrinsic::smax);
      break;
    case AggregatingFunction::stddev: {
      Value* number = wide(sample);
      add(b_.word_at(words, 3), b_.CreateZExt(b_.CreateMul(number, number), b_.getIntNTy(192)));
      [[fallthrough]];
    }
    case AggregatingFunction::avg:
      add(words, b_.word(1));
      add(b_.word_at(words, 1), wide(sample));
      break;
    default:
      change(b_.CreateGEP(b_.getInt64Ty(), words, bucket(node, sample)), b_.getInt64Ty(),
             [&](Value* total) {
               return weight == nullptr ? b_.CreateAdd(total, b_.word(1))
                                        : unless_overflowing(llvm::Intrinsic::sadd_with_overflow,
                                                             total, weight, node);
             });
      break;
  }
}

llvm::Value* ClauseEmitter::bucket(const Node& node, const Sample& sample) {
  const Aggregator& aggregator = script_.aggregations[node.index].aggregator;
  if (aggregator.is_real() || aggregator.function() == AggregatingFunction::llquantize) {
    return b_.call(services_.find_bucket, firing_.frame, b_.word(node.index), sample.bits,
                   b_.CreateZExt(sample.is_negative, b_.getInt64Ty()));
  }
  if (aggregator.function() == AggregatingFunction::lquantize) {
    using Limits = std::numeric_limits<Word>;
    Value* outermost =
        b_.CreateSelect(sample.is_negative, b_.word(Limits::min()), b_.word(Limits::max()));
    Value* number = b_.CreateSelect(is_beyond_word(sample), outermost, sample.bits);
    Value* base = b_.word(aggregator.base());
    Value* level = b_.CreateBinaryIntrinsic(
        llvm::Intrinsic::umin,
        b_.CreateUDiv(b_.CreateSub(number, base), b_.word(aggregator.step())),
        b_.word(aggregator.levels()));
    return b_.CreateSelect(b_.CreateICmpSLT(number, base), b_.word(0),
                           b_.CreateAdd(level, b_.word(1)));
  }
  // The bucket's distance from the middle is the number of bits in the sample's magnitude.
  const auto with_sign = [&](Value* number) {
    return b_.CreateSelect(sample.is_negative, b_.CreateNeg(number), number);
  };
  Value* zeros =
      b_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, with_sign(sample.bits), b_.getFalse());
  return b_.CreateAdd(b_.word(Aggregator::quantize_zero),
                      with_sign(b_.CreateSub(b_.word(64), zeros)));
}

void ClauseEmitter::loop(const Node& node) {
  llvm::BasicBlock* next = b_.block("next_key");
  llvm::BasicBlock* body = b_.block("loop");
  llvm::BasicBlock* after = b_.block("after");
  const bool has_keys = node.value == 0;
  if (has_keys) {
    b_.call(services_.begin_loop, firing_.frame, b_.word(node.index));
  }
  b_.CreateBr(next);
  b_.SetInsertPoint(next);
  Value* item = has_keys ? b_.call(services_.next_key, firing_.frame) : value(node[0]);
  b_.CreateCondBr(b_.CreateIsNull(item), after, body);
  b_.SetInsertPoint(body);
  if (has_keys) {
    loop_key_ = item;
    discard(node[0]);
  }
  discard(node[1]);
  b_.CreateBr(next);
  b_.SetInsertPoint(after);
}

}  // namespace dtq
