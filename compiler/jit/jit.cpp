#include "compiler/jit/jit.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar.h>

#include <cstring>
#include <stdexcept>
#include <utility>

#include "runtime/base/error.h"

namespace dtq {
namespace {

namespace orc = llvm::orc;

void require(llvm::Error error) {
  if (error) {
    throw Error("cannot generate machine code: " + llvm::toString(std::move(error)));
  }
}

template <typename Value>
Value require(llvm::Expected<Value> result) {
  require(result.takeError());
  return std::move(*result);
}

void verify(const llvm::Module& module) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (llvm::verifyModule(module, &stream)) {
    throw std::logic_error("the emitter made invalid code: " + problems);
  }
}

// These four passes give code as fast as -O2's, in an eighth of the time. The legacy manager runs
// them without PassBuilder, which would link every pass that LLVM has.
void optimise(llvm::Module& module) {
  llvm::legacy::FunctionPassManager passes(&module);
  passes.add(llvm::createSROAPass());
  passes.add(llvm::createEarlyCSEPass());
  passes.add(llvm::createInstructionCombiningPass());
  passes.add(llvm::createCFGSimplificationPass());
  passes.doInitialization();
  passes.run(*module.getFunction(EmittedModule::handler_name));
  passes.doFinalization();
}

std::unique_ptr<orc::LLJIT> make_engine(bool has_hot_code) {
  [[maybe_unused]] static const bool is_initialised =
      !llvm::InitializeNativeTarget() && !llvm::InitializeNativeTargetAsmPrinter();
  orc::JITTargetMachineBuilder target = require(orc::JITTargetMachineBuilder::detectHost());
  target.setCodeGenOptLevel(has_hot_code ? llvm::CodeGenOptLevel::Less
                                         : llvm::CodeGenOptLevel::None);
  std::unique_ptr<orc::LLJIT> engine = require(orc::LLJITBuilder()
                                                   .setJITTargetMachineBuilder(std::move(target))
                                                   .setPlatformSetUp(orc::setUpInactivePlatform)
                                                   .setLinkProcessSymbolsByDefault(false)
                                                   .create());

  // All that LLVM itself may decide to call.
  const auto define = [](auto* function) {
    return orc::ExecutorSymbolDef(orc::ExecutorAddr::fromPtr(function),
                                  llvm::JITSymbolFlags::Callable);
  };
  require(engine->getMainJITDylib().define(orc::absoluteSymbols({
      {engine->mangleAndIntern("memcpy"), define(&std::memcpy)},
      {engine->mangleAndIntern("memmove"), define(&std::memmove)},
      {engine->mangleAndIntern("memset"), define(&std::memset)},
  })));
  return engine;
}

}  // namespace

MachineCode jit(EmittedModule emitted) {
  verify(*emitted.module);
  std::unique_ptr<orc::LLJIT> engine = make_engine(emitted.has_hot_code);
  emitted.module->setDataLayout(engine->getDataLayout());
  // It is a string before LLVM 21.
  using Triple = std::remove_cvref_t<decltype(emitted.module->getTargetTriple())>;
  emitted.module->setTargetTriple(Triple(engine->getTargetTriple().str()));
  if (emitted.has_hot_code) {
    optimise(*emitted.module);
  }
  require(engine->addIRModule({std::move(emitted.module), std::move(emitted.context)}));
  const auto handler = require(engine->lookup(EmittedModule::handler_name)).toPtr<Handler>();
  return {handler, std::move(engine)};
}

}  // namespace dtq
