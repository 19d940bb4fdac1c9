// The handler: the loop over a batch, with the clauses in it.
//
//   for each row:
//     clear the `this->` variables
//     for each clause in the list of the row's probe:
//       switch (clause) { ... }
//
// The lists are data, so a clause is compiled once however many probes it matches, and a probe
// that a source adds later needs no new code.
#include "compiler/emit/emit.h"

#include <llvm/IR/Module.h>

#include <algorithm>

#include "compiler/emit/clause_emitter.h"

namespace dtq {
namespace {

class HandlerEmitter {
 public:
  HandlerEmitter(llvm::Module& module, const tree::Script& script, Plan& plan,
                 const Services& services)
      : module_(module),
        b_(module.getContext()),
        script_(script),
        plan_(plan),
        services_(services) {}

  void emit() {
    llvm::Function* handler = begin_function(EmittedModule::handler_name, 3, true);
    llvm::BasicBlock* next_row = b_.block("next_row");
    llvm::BasicBlock* done = b_.block("done");
    const FiringPointers firing = begin_row(*handler, next_row, done);
    clear_locals(firing.frame);
    dispatch(firing, next_row, done);
    b_.SetInsertPoint(done);
    b_.CreateRetVoid();
  }

 private:
  llvm::Function* begin_function(const llvm::Twine& name, std::size_t pointers, bool has_count) {
    std::vector<llvm::Type*> parameters(pointers, b_.getPtrTy());
    parameters.insert(parameters.end(), has_count ? 1 : 0, b_.getInt64Ty());
    llvm::Function* function =
        llvm::Function::Create(llvm::FunctionType::get(b_.getVoidTy(), parameters, false),
                               llvm::Function::ExternalLinkage, name, module_);
    function->setDoesNotThrow();
    b_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "entry", function));
    return function;
  }

  // Emits the outer loop, and leaves the builder in its body.
  FiringPointers begin_row(llvm::Function& handler, llvm::BasicBlock* next_row,
                           llvm::BasicBlock* done) {
    llvm::BasicBlock* entry = b_.GetInsertBlock();
    llvm::BasicBlock* test = b_.block("test");
    llvm::BasicBlock* body = b_.block("row");
    llvm::Value* end =
        b_.at(handler.getArg(1), b_.CreateMul(handler.getArg(3), b_.word(sizeof(Row))));
    b_.CreateBr(test);

    b_.SetInsertPoint(test);
    llvm::PHINode* row = b_.CreatePHI(b_.getPtrTy(), 2);
    llvm::PHINode* values = b_.CreatePHI(b_.getPtrTy(), 2);
    row->addIncoming(handler.getArg(1), entry);
    values->addIncoming(handler.getArg(2), entry);
    b_.CreateCondBr(b_.CreateICmpEQ(row, end), done, body);

    b_.SetInsertPoint(next_row);
    row->addIncoming(b_.at(row, sizeof(Row)), next_row);
    values->addIncoming(b_.word_at(values, plan_.program.plan.columns.size()), next_row);
    b_.CreateBr(test);

    b_.SetInsertPoint(body);
    b_.CreateStore(row, b_.at(handler.getArg(0), offsetof(Frame, row)));
    return {handler.getArg(0), row, values};
  }

  void clear_locals(llvm::Value* frame) {
    if (plan_.has_subroutines) {
      b_.CreateStore(b_.word(null_string), b_.at(frame, offsetof(Frame, tokens_left)));
      b_.CreateStore(b_.word(0), b_.at(frame, offsetof(Frame, scratch_used)));
    }
    const VariableArea& area = plan_.program.local_area;
    if (area.words == 0) {
      return;
    }
    llvm::Value* locals = b_.load_pointer(b_.at(frame, offsetof(Frame, locals)));
    const llvm::Align alignment(sizeof(Word));
    if (area.empty_strings.empty()) {
      b_.CreateMemSet(locals, b_.getInt8(0), area.words * sizeof(Word), alignment);
      return;
    }
    std::vector<std::uint64_t> words(area.words);
    for (const std::size_t word : area.empty_strings) {
      words[word] = empty_string;
    }
    llvm::Constant* image = llvm::ConstantDataArray::get(module_.getContext(), words);
    auto* fresh = new llvm::GlobalVariable(
        module_, image->getType(), true, llvm::GlobalValue::PrivateLinkage, image, "fresh_locals");
    fresh->setAlignment(alignment);
    b_.CreateMemCpy(locals, alignment, fresh, alignment, area.words * sizeof(Word));
  }

  void dispatch(const FiringPointers& firing, llvm::BasicBlock* next_row, llvm::BasicBlock* done) {
    llvm::Value* first =
        b_.load_pointer(b_.at(probe_entry(b_, firing), offsetof(ProbeEntry, clauses)));
    llvm::BasicBlock* before = b_.GetInsertBlock();
    llvm::BasicBlock* select = b_.block("select");
    llvm::BasicBlock* next = b_.block("next_clause");
    llvm::BasicBlock* may_stop = b_.block("may_stop");
    b_.CreateBr(select);

    b_.SetInsertPoint(select);
    llvm::PHINode* cursor = b_.CreatePHI(b_.getPtrTy(), 2);
    cursor->addIncoming(first, before);
    llvm::SwitchInst* cases = b_.CreateSwitch(b_.CreateLoad(b_.getInt32Ty(), cursor), next_row);

    b_.SetInsertPoint(next);
    llvm::Value* following = b_.at(cursor, sizeof(std::uint32_t));
    cursor->addIncoming(following, next);
    // Testing for the end here spares most rows a second indirect jump.
    llvm::Value* upcoming = b_.CreateLoad(b_.getInt32Ty(), following);
    b_.CreateCondBr(b_.CreateICmpEQ(upcoming, b_.getInt32(end_of_clauses)), next_row, select);

    b_.SetInsertPoint(may_stop);
    llvm::Value* is_stopping = b_.load_word(b_.at(firing.frame, offsetof(Frame, is_stopping)));
    b_.CreateCondBr(b_.CreateIsNotNull(is_stopping), done, next);

    begin_case(*cases, forget_thread_clause);
    b_.call(services_.forget_thread, firing.frame);
    b_.CreateBr(next_row);

    for (std::size_t clause = 0; clause < script_.clauses.size(); ++clause) {
      if (plan_.heat[clause] == Heat::hot) {
        begin_case(*cases, clause);
        ClauseEmitter(b_, script_, plan_, services_, clause, firing).emit(next, may_stop);
      } else if (plan_.heat[clause] == Heat::cold) {
        llvm::Function* function = emit_cold(clause);
        begin_case(*cases, clause);
        b_.CreateCall(function, {firing.frame, firing.row, firing.values});
        b_.CreateBr(may_stop);
      }
    }
  }

  void begin_case(llvm::SwitchInst& cases, std::size_t clause) {
    b_.SetInsertPoint(
        llvm::BasicBlock::Create(module_.getContext(), "clause", cases.getFunction()));
    cases.addCase(b_.getInt32(clause), b_.GetInsertBlock());
  }

  // A function of its own, which LLVM compiles in its quickest way.
  llvm::Function* emit_cold(std::size_t clause) {
    llvm::Function* function = begin_function("clause_" + llvm::Twine(clause), 3, false);
    function->addFnAttr(llvm::Attribute::OptimizeNone);
    function->addFnAttr(llvm::Attribute::NoInline);
    llvm::BasicBlock* done = b_.block("done");
    const FiringPointers firing = {function->getArg(0), function->getArg(1), function->getArg(2)};
    ClauseEmitter(b_, script_, plan_, services_, clause, firing).emit(done, done);
    b_.SetInsertPoint(done);
    b_.CreateRetVoid();
    return function;
  }

  llvm::Module& module_;
  Builder b_;
  const tree::Script& script_;
  Plan& plan_;
  const Services& services_;
};

}  // namespace

llvm::Value* probe_entry(Builder& builder, const FiringPointers& firing) {
  llvm::Value* probe =
      builder.load_integer(builder.at(firing.row, offsetof(Row, probe)), sizeof(ProbeId), false);
  return builder.at(builder.load_pointer(builder.at(firing.frame, offsetof(Frame, probes))),
                    builder.CreateMul(probe, builder.word(sizeof(ProbeEntry))));
}

EmittedModule::EmittedModule()
    : context(std::make_unique<llvm::LLVMContext>()),
      module(std::make_unique<llvm::Module>("script", *context)) {}
EmittedModule::EmittedModule(EmittedModule&&) noexcept = default;
EmittedModule::~EmittedModule() = default;

EmittedModule emit(const tree::Script& script, Plan& plan, const Services& services) {
  EmittedModule emitted;
  emitted.context->setDiscardValueNames(true);
  emitted.has_hot_code = std::ranges::count(plan.heat, Heat::hot) != 0;
  HandlerEmitter(*emitted.module, script, plan, services).emit();
  return emitted;
}

}  // namespace dtq
