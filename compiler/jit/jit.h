// The JIT stage: LLVM IR in, machine code out.
#pragma once

#include <memory>

#include "compiler/emit/emit.h"

namespace dtq {

struct MachineCode {
  Handler handler;
  std::shared_ptr<const void> owner;
};

// Throws Error if the system will not have generated code.
MachineCode jit(EmittedModule emitted);

}  // namespace dtq
