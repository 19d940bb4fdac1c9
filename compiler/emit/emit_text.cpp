// Strings that are only looked at, and functions of strings.
//
// A string is an interned id, and interning a text that is new costs more than most clauses do. So
// the text of an event is only lent to a function, a comparison or printf(), and so is what such a
// function makes of it. A function of ids and numbers alone is instead looked up in Frame::memos.
#include <algorithm>

#include "compiler/emit/clause_emitter.h"

namespace dtq {

using tree::Op;

bool ClauseEmitter::is_fresh_text(const Node& node) {
  if (!node.type.is_string() || node.type.is_stack()) {
    return false;
  }
  if (node.op == Op::call && node.builtin->only_reads_text) {
    return node.builtin->effect == Effect::copies_in || has_fresh_text(node);
  }
  return node.op == Op::field || (node.op == Op::not_null && is_fresh_text(node[0]));
}

bool ClauseEmitter::has_fresh_text(const Node& node) {
  return std::ranges::any_of(node.operands, [](const Node* part) { return is_fresh_text(*part); });
}

// D has no recursion, so the value has been used before this code runs again.
llvm::Value* ClauseEmitter::look_at(const Node& node) {
  if (!is_fresh_text(node)) {
    return value(node);
  }
  if (node.op == Op::not_null) {
    return not_null(look_at(node[0]), node);
  }
  const std::size_t loan = ++plan_.program.loans;
  return node.op == Op::field ? field(node, loan) : emit_call(node, loan);
}

std::vector<llvm::Value*> ClauseEmitter::look_at_operands(const Node& node) {
  std::vector<Value*> result;
  result.reserve(node.operands.size());
  for (const Node* operand : node.operands) {
    result.push_back(look_at(*operand));
  }
  return result;
}

llvm::Value* ClauseEmitter::not_null(Value* string, const Node& node) {
  fault_if(b_.CreateIsNull(string), FaultKind::bad_address, b_.word(0), node);
  return string;
}

// For == and !=. A string that is lent may be the same as one with another id.
llvm::Value* ClauseEmitter::compare_texts(const Node& node) {
  const std::vector<Value*> sides = look_at_operands(node);
  if (node[0].is_constant() || node[1].is_constant()) {
    return arithmetic(node, sides[0], sides[1]);
  }
  return arithmetic(node, b_.call(services_.compare_strings, firing_.frame, sides[0], sides[1]),
                    b_.word(0));
}

llvm::Value* ClauseEmitter::remembered(const Node& call, std::span<Value* const> arguments,
                                       llvm::function_ref<Value*()> compute) {
  std::vector<Value*> key;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!call[i].is_constant() && call[i].op != Op::literal) {
      key.push_back(arguments[i]);
    }
  }
  // Each string that `strsize` cuts is counted.
  if (!call.builtin->only_reads_text || call.builtin->effect != Effect::none || key.size() > 2 ||
      has_fresh_text(call) || plan_.heat[clause_] != Heat::hot ||
      plan_.program.options.string_limit != 0) {
    return compute();
  }
  key.resize(2, b_.word(0));
  Value* site = b_.word(++plan_.program.memo_sites);
  Value* tag = b_.CreateOr(b_.load_word(frame_member(offsetof(Frame, memo_age))), site);
  Value* place = site;
  for (Value* word : key) {
    place = b_.CreateMul(b_.CreateAdd(b_.CreateShl(word, 8), place), b_.word(Memo::spread));
  }
  Value* memo = b_.at(frame_pointer(offsetof(Frame, memos)),
                      b_.CreateMul(b_.CreateLShr(place, 64 - Memo::bits), b_.word(sizeof(Memo))));
  const std::array<std::pair<Value*, Value*>, 3> parts = {
      {{b_.at(memo, offsetof(Memo, tag)), tag},
       {b_.at(memo, offsetof(Memo, first)), key[0]},
       {b_.at(memo, offsetof(Memo, second)), key[1]}}};
  Value* result = b_.at(memo, offsetof(Memo, result));
  Value* difference = b_.word(0);
  for (const auto& [address, word] : parts) {
    difference = b_.CreateOr(b_.CreateXor(b_.load_word(address), word), difference);
  }
  const auto remember = [&] {
    Value* computed = compute();
    for (const auto& [address, word] : parts) {
      b_.CreateStore(word, address);
    }
    b_.CreateStore(computed, result);
    return computed;
  };
  return choose(difference, remember, [&] { return b_.load_word(result); });
}

}  // namespace dtq
