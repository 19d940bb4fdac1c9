// A clause's frame: its predicate, its queue of actions, and the ways in which it can end.
#include <fmt/core.h>
#include <llvm/IR/MDBuilder.h>

#include <algorithm>

#include "compiler/emit/clause_emitter.h"
#include "compiler/source/limits.h"

namespace dtq {
namespace {

using tree::Op;

std::size_t queue_words(const tree::Node& node) {
  const bool is_action = node.op == Op::call && node.builtin->perform != nullptr;
  std::size_t words = is_action ? 1 + node.operands.size() : 0;
  for (const tree::Node* operand : node.operands) {
    words += queue_words(*operand);
  }
  return words;
}

bool holds_anywhere(const tree::Node& node, bool (*test)(const tree::Node&)) {
  return test(node) || std::ranges::any_of(node.operands, [&](const tree::Node* part) {
           return holds_anywhere(*part, test);
         });
}

bool speculates(const tree::Node& whole) {
  return holds_anywhere(whole, [](const tree::Node& node) {
    return node.op == Op::call && node.builtin->effect == Effect::speculates;
  });
}

bool has_loop(const tree::Node& whole) {
  return holds_anywhere(whole, [](const tree::Node& node) { return node.op == Op::loop; });
}

}  // namespace

ClauseEmitter::ClauseEmitter(Builder& builder, const tree::Script& script, Plan& plan,
                             const Services& services, std::size_t clause,
                             const FiringPointers& firing)
    : b_(builder),
      script_(script),
      plan_(plan),
      services_(services),
      clause_(clause),
      firing_(firing) {}

void ClauseEmitter::emit(llvm::BasicBlock* next, llvm::BasicBlock* may_stop) {
  const tree::Clause& clause = script_.clauses[clause_];

  llvm::BasicBlock* on_fault = b_.block("fault");
  fault_site_ = Builder(on_fault).CreatePHI(b_.getInt64Ty(), 0);

  // A function that the predicate calls may act.
  const std::size_t early_words = clause.predicate != nullptr ? queue_words(*clause.predicate) : 0;
  has_loop_ = has_loop(*clause.body) || (early_words > 0 && has_loop(*clause.predicate));
  acts_at_once_ = !has_loop_ && early_words == 0 && !speculates(*clause.body) &&
                  (clause.predicate == nullptr || !speculates(*clause.predicate));
  const std::size_t queue_bytes = (early_words + queue_words(*clause.body)) * sizeof(Word);
  Value* queue = temporary(queue_bytes, *clause.body);
  queue_size_ = b_.stack_word();
  b_.CreateStore(b_.word(0), queue_size_);
  if (plan_.has_subroutines) {
    b_.CreateStore(b_.word(0), frame_member(offsetof(Frame, scratch_of_clause)));
  }

  llvm::BasicBlock* done = b_.block("done");
  llvm::BasicBlock* commit = b_.block("commit");
  if (clause.predicate != nullptr) {
    llvm::BasicBlock* body = b_.block("body");
    b_.CreateCondBr(b_.CreateIsNotNull(value(*clause.predicate)), body,
                    early_words > 0 ? done : next);
    b_.SetInsertPoint(body);
  }
  discard(*clause.body);
  b_.CreateCondBr(b_.getInt1(clause.has_default_action), commit, done);

  b_.SetInsertPoint(done);
  b_.CreateCondBr(b_.CreateIsNotNull(b_.load_word(queue_size_)), commit, next);
  b_.SetInsertPoint(commit);
  if (has_loop_) {
    b_.call(services_.commit_gathered, firing_.frame, b_.word(clause_));
  } else {
    b_.call(services_.commit, firing_.frame, b_.word(clause_), queue, b_.load_word(queue_size_));
  }
  b_.CreateBr(may_stop);

  if (fault_site_->getNumIncomingValues() == 0) {
    on_fault->eraseFromParent();
    return;
  }
  b_.SetInsertPoint(on_fault);
  b_.call(services_.report_fault, firing_.frame, fault_site_);
  b_.CreateBr(may_stop);
}

llvm::Value* ClauseEmitter::temporary(std::size_t bytes, const Node& user) {
  const std::size_t first = temporary_words_;
  temporary_words_ += words_for(bytes);
  if (temporary_words_ * sizeof(Word) > 4 * limits::object_bytes) {
    fail(user.location,
         fmt::format("this clause copies more than {} MB", (4 * limits::object_bytes) >> 20));
  }
  plan_.program.temporary_words = std::max(plan_.program.temporary_words, temporary_words_);
  return b_.word_at(frame_pointer(offsetof(Frame, temporaries)), first);
}

llvm::Value* ClauseEmitter::spill(std::span<Value* const> words, const Node& user) {
  Value* buffer = temporary(words.size() * sizeof(Word), user);
  for (std::size_t i = 0; i < words.size(); ++i) {
    b_.CreateStore(words[i], b_.word_at(buffer, i));
  }
  return buffer;
}

std::size_t ClauseEmitter::site(const Location& where) {
  const SourceFile::Position position = where.file->position(where.offset);
  plan_.program.sites.push_back(
      {std::string(position.file), position.line, position.column, clause_});
  return plan_.program.sites.size() - 1;
}

void ClauseEmitter::leave_if(Value* is_faulty, const Node& culprit,
                             llvm::function_ref<void()> describe) {
  llvm::BasicBlock* faulty = b_.block("faulty");
  llvm::BasicBlock* sound = b_.block("sound");
  b_.CreateCondBr(is_faulty, faulty, sound,
                  llvm::MDBuilder(b_.getContext()).createUnlikelyBranchWeights());
  b_.SetInsertPoint(faulty);
  describe();
  fault_site_->addIncoming(b_.word(site(culprit.location)), faulty);
  b_.CreateBr(fault_site_->getParent());
  b_.SetInsertPoint(sound);
}

void ClauseEmitter::fault_if(Value* is_faulty, FaultKind kind, Value* value, const Node& culprit) {
  if (is_faulty == b_.getFalse()) {
    return;
  }
  leave_if(is_faulty, culprit, [&] {
    b_.CreateStore(b_.word(static_cast<std::uint64_t>(kind)), frame_member(offsetof(Frame, fault)));
    b_.CreateStore(value, frame_member(offsetof(Frame, fault_value)));
  });
}

llvm::Value* ClauseEmitter::checked(Value* result, const Node& culprit) {
  leave_if(b_.CreateIsNotNull(b_.load_word(frame_member(offsetof(Frame, fault)))), culprit, [] {});
  return result;
}

void ClauseEmitter::unless_dropped(Value* is_exhausted, const Node& culprit,
                                   llvm::function_ref<void()> use) {
  llvm::BasicBlock* dropped = b_.block("dropped");
  llvm::BasicBlock* kept = b_.block("kept");
  llvm::BasicBlock* after = b_.block("after");
  b_.CreateCondBr(is_exhausted, dropped, kept,
                  llvm::MDBuilder(b_.getContext()).createUnlikelyBranchWeights());
  b_.SetInsertPoint(dropped);
  b_.call(services_.report_drop, firing_.frame, b_.word(site(culprit.location)));
  b_.CreateBr(after);
  b_.SetInsertPoint(kept);
  use();
  b_.CreateBr(after);
  b_.SetInsertPoint(after);
}

llvm::Value* ClauseEmitter::emit_call(const Node& node, std::size_t loan) {
  const bool may_lend =
      node.builtin->only_reads_text && (node.builtin->perform == nullptr || acts_at_once_);
  const std::vector<Value*> arguments = may_lend ? look_at_operands(node) : values(node.operands);
  Value* result = b_.word(0);
  if (node.builtin->evaluate != nullptr) {
    result = remembered(node, arguments, [&] {
      return checked(b_.call(services_.evaluate, firing_.frame, b_.address(node.builtin),
                             spill(arguments, node), b_.word(arguments.size()), b_.word(loan)),
                     node);
    });
  }
  if (node.builtin->perform != nullptr) {
    plan_.program.actions[node.index].site = site(node.location);
    enqueue(node, arguments);
  }
  return result;
}

void ClauseEmitter::enqueue(const Node& call, std::span<Value* const> arguments) {
  Value* before = has_loop_ ? b_.word(0) : b_.load_word(queue_size_);
  Value* end = b_.CreateGEP(b_.getInt64Ty(), frame_pointer(offsetof(Frame, temporaries)), before);
  b_.CreateStore(b_.word(call.index), end);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    b_.CreateStore(arguments[i], b_.word_at(end, i + 1));
  }
  Value* size = b_.word(arguments.size() + 1);
  b_.CreateStore(b_.CreateAdd(before, size), queue_size_);
  if (has_loop_) {
    checked(b_.call(services_.gather, firing_.frame, end, size), call);
  }
}

void ClauseEmitter::assertion(const Node& node) {
  const Node& report = node[1];
  b_.CreateStore(b_.word(0), frame_member(offsetof(Frame, witnessed)));
  Value* holds = value(node[0]);
  Value* checks = b_.word_at(frame_pointer(offsetof(Frame, assertion_checks)), report.index);
  b_.CreateStore(b_.CreateAdd(b_.load_word(checks), b_.word(1)), checks);
  choose(
      holds, [&] { return b_.word(0); },
      [&] {
        b_.CreateStore(b_.word(report.index + 1), frame_member(offsetof(Frame, failing_assertion)));
        b_.call(services_.perform_now, firing_.frame, b_.word(report.index),
                spill(values(report.operands), report));
        return b_.word(0);
      });
}

llvm::Value* ClauseEmitter::witness(const Node& node) {
  Value* operand = value(node[0]);
  Value* mask = frame_member(offsetof(Frame, witnessed));
  b_.CreateStore(b_.CreateOr(b_.load_word(mask), std::uint64_t{1} << node.index), mask);
  b_.CreateStore(operand, b_.word_at(frame_member(offsetof(Frame, witnesses)), node.index));
  return operand;
}

}  // namespace dtq
