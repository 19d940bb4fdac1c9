// Emits one clause. Its functions are spread over the emit_*.cpp files.
//
// Every scalar is an i64, a double too. The engine's services are called by absolute address, so
// the module needs no symbols but those of memcpy and memset.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <cstddef>
#include <map>
#include <span>

#include "compiler/check/tree.h"
#include "compiler/plan/plan.h"

namespace dtq {

// An IRBuilder that knows how to reach into the engine's structures.
class Builder : public llvm::IRBuilder<> {
 public:
  using IRBuilder::IRBuilder;

  llvm::Value* word(std::uint64_t value) { return getInt64(value); }
  llvm::BasicBlock* block(const char* name) {
    return llvm::BasicBlock::Create(getContext(), name, GetInsertBlock()->getParent());
  }

  llvm::Value* at(llvm::Value* base, llvm::Value* bytes) { return CreatePtrAdd(base, bytes); }
  llvm::Value* at(llvm::Value* base, std::size_t bytes) { return at(base, word(bytes)); }
  llvm::Value* word_at(llvm::Value* base, std::size_t index) {
    return at(base, index * sizeof(Word));
  }
  llvm::Value* load_word(llvm::Value* address) { return CreateLoad(getInt64Ty(), address); }
  llvm::Value* load_pointer(llvm::Value* address) { return CreateLoad(getPtrTy(), address); }
  // From any address, aligned or not.
  llvm::Value* load_integer(llvm::Value* address, std::size_t size, bool is_signed) {
    return CreateIntCast(CreateAlignedLoad(getIntNTy(size * 8), address, llvm::Align(1)),
                         getInt64Ty(), is_signed);
  }
  llvm::Value* extend(llvm::Value* value, std::size_t bits, bool is_signed) {
    return CreateIntCast(CreateTrunc(value, getIntNTy(bits)), getInt64Ty(), is_signed);
  }

  llvm::Value* real(llvm::Value* bits) { return CreateBitCast(bits, getDoubleTy()); }
  llvm::Value* bits(llvm::Value* real) { return CreateBitCast(real, getInt64Ty()); }
  // A place on the stack, which the optimiser makes a register.
  llvm::Value* stack_word() {
    llvm::BasicBlock& entry = GetInsertBlock()->getParent()->getEntryBlock();
    return Builder(&entry, entry.begin()).CreateAlloca(getInt64Ty());
  }

  template <typename Pointee>
  llvm::Value* address(Pointee* pointer) {
    return CreateIntToPtr(word(reinterpret_cast<std::uintptr_t>(pointer)), getPtrTy());
  }

  // Calls a C++ function whose parameters and result are words and pointers.
  template <typename Result, typename... Parameters, typename... Values>
  llvm::Value* call(Result (*function)(Parameters...), Values*... arguments) {
    static_assert(sizeof...(Parameters) == sizeof...(Values));
    auto* type = llvm::FunctionType::get(type_of<Result>(), {type_of<Parameters>()...}, false);
    llvm::CallInst* instruction = CreateCall(type, address(function), {arguments...});
    instruction->setDoesNotThrow();
    return instruction;
  }

 private:
  template <typename Value>
  llvm::Type* type_of() {
    if constexpr (std::is_void_v<Value>) {
      return getVoidTy();
    } else if constexpr (std::is_pointer_v<Value>) {
      return getPtrTy();
    } else {
      static_assert(std::is_same_v<Value, Word>);
      return getInt64Ty();
    }
  }
};

// The firing that a clause handles.
struct FiringPointers {
  llvm::Value* frame;
  llvm::Value* row;
  llvm::Value* values;
};

// The address of the ProbeEntry for the firing's probe.
llvm::Value* probe_entry(Builder& builder, const FiringPointers& firing);

class ClauseEmitter {
 public:
  ClauseEmitter(Builder& builder, const tree::Script& script, Plan& plan, const Services& services,
                std::size_t clause, const FiringPointers& firing);

  // Emits the clause where the builder stands. It leaves through `next`, or through `may_stop`
  // if exit() may have been called.
  void emit(llvm::BasicBlock* next, llvm::BasicBlock* may_stop);

 private:
  using Node = tree::Node;
  using Value = llvm::Value;

  // Where an object is. An array's element is looked up at each access and not before, because
  // evaluating anything else in between may move it.
  struct Place {
    // The object's host address, if it is in a variable area or among the temporaries.
    Value* host = nullptr;
    // Its guest address, if it has one.
    Value* guest = nullptr;
    // Otherwise it is `offset` bytes into an element.
    const Node* element = nullptr;
    Value* key = nullptr;
    Value* offset = nullptr;
    // A scalar variable is a whole word, already extended. Anything else has C's layout.
    bool is_word = false;
    const Member* bit_field = nullptr;
  };

  // A signed or an unsigned integer; see widen(). A double is one by ordered_of().
  struct Sample {
    Value* bits;
    Value* is_negative;
  };

  // emit_clause.cpp
  Value* frame_member(std::size_t offset) { return b_.at(firing_.frame, offset); }
  Value* frame_pointer(std::size_t offset) { return b_.load_pointer(frame_member(offset)); }
  Value* temporary(std::size_t bytes, const Node& user);
  Value* spill(std::span<Value* const> words, const Node& user);
  std::size_t site(const Location& where);
  void fault_if(Value* is_faulty, FaultKind kind, Value* value, const Node& culprit);
  // Passes on the result of a service that may have faulted.
  Value* checked(Value* result, const Node& culprit);
  // Runs `use` unless `is_exhausted`, which counts as a drop.
  void unless_dropped(Value* is_exhausted, const Node& culprit, llvm::function_ref<void()> use);
  void leave_if(Value* is_faulty, const Node& culprit, llvm::function_ref<void()> describe);
  // With a `loan`, a string that it gives is lent to that; see emit_text.cpp. Likewise for field().
  Value* emit_call(const Node& node, std::size_t loan = 0);
  void enqueue(const Node& call, std::span<Value* const> arguments);
  void assertion(const Node& node);
  Value* witness(const Node& node);

  // emit_expression.cpp
  void discard(const Node& node);
  Value* value(const Node& node);
  std::vector<Value*> values(std::span<const Node* const> nodes);
  Value* context(const Node& node);
  Value* is_present(ColumnMask any_of);
  Value* field(const Node& node, std::size_t loan = 0);
  Value* convert(const Node& node);
  Value* arithmetic(const Node& node, Value* left, Value* right);
  Value* unless_overflowing(llvm::Intrinsic::ID how, Value* left, Value* right,
                            const Node& culprit);
  Value* divide(const Node& node, Value* left, Value* right);
  Value* choose(Value* condition, llvm::function_ref<Value*()> if_true,
                llvm::function_ref<Value*()> if_false);
  Value* string_address(Value* string);

  // emit_text.cpp
  // Whether it is a string that comes of the event's text, and so has no id yet.
  static bool is_fresh_text(const Node& node);
  static bool has_fresh_text(const Node& node);
  // As value(), for a use that neither keeps a string nor compares its id.
  Value* look_at(const Node& node);
  std::vector<Value*> look_at_operands(const Node& node);
  Value* not_null(Value* string, const Node& node);
  Value* compare_texts(const Node& node);
  Value* remembered(const Node& call, std::span<Value* const> arguments,
                    llvm::function_ref<Value*()> compute);

  // emit_real.cpp
  Value* real_field(const Node& node, Column reals, Column integers);
  Value* real_arithmetic(tree::Arithmetic how, Value* left, Value* right);
  Value* to_real(const Sample& integer);
  Value* rounded(Value* real, Type type);
  Value* truncate(Value* real, const Node& node);
  Value* as_key(Value* real);
  Value* ordered(Value* real);
  // What `x += 1.5` and its kin make of x.
  Value* update_by_real(const Node& node, Value* before, Value* amount);

  // emit_place.cpp
  Place place(const Node& node);
  Place variable(const Node& node);
  Place element(const Node& node);
  Place moved(Place from, Value* bytes);
  Value* thread_slot();
  Value* thread_block();
  Value* table(const Node& element);
  Services::TableAccess access(const Node& element) const;
  // A host address of the object's bytes, good until the next store to an array.
  Value* readable(const Place& from, std::size_t size, const Node& user);
  void write(const Place& to, Value* bytes, std::size_t size, const Node& user);
  Value* load(const Place& from, const Node& user);
  void store(const Place& to, Value* value, const Node& user);
  void store_word(const Place& to, Value* value, const Node& user);
  // A private copy of a struct or an array.
  Value* copy_of(const Node& node);
  Value* compose(const Node& node);
  Value* assign_composite(const Node& node);
  Value* update(const Node& node);

  // emit_aggregation.cpp
  void aggregate(const Node& node);
  Sample sample(const Node& node);
  Value* wide(const Sample& sample);
  Value* is_beyond_word(const Sample& sample);
  void accumulate(const Node& node, Value* words, const Sample& sample, Value* weight);
  Value* bucket(const Node& node, const Sample& sample);
  void loop(const Node& node);

  Builder& b_;
  const tree::Script& script_;
  Plan& plan_;
  const Services& services_;
  std::size_t clause_;
  FiringPointers firing_;

  std::size_t temporary_words_ = 0;
  // The queue is at the start of the temporaries; this variable holds how many words are in it.
  Value* queue_size_ = nullptr;
  // With a loop the queue has no bound, so the engine keeps it.
  bool has_loop_ = false;
  // Whether the queue is performed before any of the clause's code runs again.
  bool acts_at_once_ = false;
  Value* loop_key_ = nullptr;
  // By variable.
  std::map<std::size_t, Value*> registers_;
  // Where every fault goes, with its site.
  llvm::PHINode* fault_site_ = nullptr;
};

}  // namespace dtq
