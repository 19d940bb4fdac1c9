// `@name[keys] = function(...)`: one call to find the key's words, and the update in line.
#include "compiler/emit/clause_emitter.h"

namespace dtq {

void ClauseEmitter::aggregate(const Node& node) {
  const std::size_t key_words = script_.aggregations[node.index].keys.size();
  std::vector<Value*> operands = values(node.operands);
  operands.resize(key_words + 2, b_.word(1));  // count() has no sample, and the weight is optional

  Value* key = spill(std::span(operands).first(key_words), node);
  Value* table =
      b_.load_pointer(b_.word_at(frame_pointer(offsetof(Frame, aggregations)), node.index));
  Value* words = b_.call(services_.table_access(key_words).insert, table, key);
  unless_dropped(b_.CreateIsNull(words), node,
                 [&] { accumulate(node, words, operands[key_words], operands[key_words + 1]); });
}

void ClauseEmitter::accumulate(const Node& node, Value* words, Value* sample, Value* weight) {
  const auto add = [&](Value* address, Value* amount) {
    const llvm::Align alignment(sizeof(Word));
    Value* before = b_.CreateAlignedLoad(amount->getType(), address, alignment);
    b_.CreateAlignedStore(b_.CreateAdd(before, amount), address, alignment);
  };
  const auto keep = [&](llvm::Intrinsic::ID which) {
    b_.CreateStore(b_.CreateBinaryIntrinsic(which, b_.load_word(words), sample), words);
  };
  switch (script_.aggregations[node.index].aggregator.function()) {
    case AggregatingFunction::count:
    case AggregatingFunction::sum:
      add(words, sample);
      break;
    case AggregatingFunction::min:
      keep(llvm::Intrinsic::smin);
      break;
    case AggregatingFunction::max:
      keep(llvm::Intrinsic::smax);
      break;
    case AggregatingFunction::stddev: {
      Value* wide = b_.CreateSExt(sample, b_.getInt128Ty());
      add(b_.word_at(words, 2), b_.CreateMul(wide, wide));
      [[fallthrough]];
    }
    case AggregatingFunction::avg:
      add(words, b_.word(1));
      add(b_.word_at(words, 1), sample);
      break;
    case AggregatingFunction::percentile:
    case AggregatingFunction::distinct: {
      Value* is_kept =
          b_.call(services_.add_sample, firing_.frame, b_.word(node.index), words, sample);
      unless_dropped(b_.CreateIsNull(is_kept), node, [] {});
      break;
    }
    default:
      add(b_.CreateGEP(b_.getInt64Ty(), words, bucket(node, sample)), weight);
      break;
  }
}

llvm::Value* ClauseEmitter::bucket(const Node& node, Value* sample) {
  const Aggregator& aggregator = script_.aggregations[node.index].aggregator;
  const auto at_most = [&](Value* value, std::uint64_t limit) {
    return b_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, value, b_.word(limit));
  };
  if (aggregator.function() == AggregatingFunction::llquantize) {
    return b_.call(services_.log_linear_bucket, firing_.frame, b_.word(node.index), sample);
  }
  if (aggregator.function() == AggregatingFunction::lquantize) {
    Value* base = b_.word(aggregator.base());
    Value* level = b_.CreateUDiv(b_.CreateSub(sample, base), b_.word(aggregator.step()));
    return b_.CreateSelect(b_.CreateICmpSLT(sample, base), b_.word(0),
                           b_.CreateAdd(at_most(level, aggregator.levels()), b_.word(1)));
  }
  // The bucket's distance from the middle is the number of bits in the sample's magnitude.
  Value* magnitude = b_.CreateBinaryIntrinsic(llvm::Intrinsic::abs, sample, b_.getFalse());
  Value* zeros = b_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, magnitude, b_.getFalse());
  Value* bits = at_most(b_.CreateSub(b_.word(64), zeros), Aggregator::quantize_zero);
  return b_.CreateAdd(b_.word(Aggregator::quantize_zero),
                      b_.CreateSelect(b_.CreateIsNeg(sample), b_.CreateNeg(bits), bits));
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
