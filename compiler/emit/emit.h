// The emit stage: a planned tree in, LLVM IR out.
#pragma once

#include <memory>

#include "compiler/check/tree.h"
#include "compiler/plan/plan.h"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace dtq {

struct EmittedModule {
  EmittedModule();
  EmittedModule(EmittedModule&&) noexcept;
  ~EmittedModule();

  // The name of the function that has the type Handler.
  static constexpr const char* handler_name = "handle_rows";

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  // Whether any clause fires on a trace's events. If none does, optimising would be a waste.
  bool has_hot_code = false;
};

// Adds the sites and the size of the temporaries to the plan's program. Throws CompileError.
EmittedModule emit(const tree::Script& script, Plan& plan, const Services& services);

}  // namespace dtq
