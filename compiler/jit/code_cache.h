#pragma once

#include <map>
#include <mutex>
#include <string>

#include "compiler/jit/jit.h"

namespace dtq {

// For a script that is compiled for each of many traces, and mostly comes out the same. Any thread
// may use it.
class CodeCache {
 public:
  // As jit().
  MachineCode code_for(EmittedModule emitted);

 private:
  std::mutex mutex_;
  // By the text of their IR.
  std::map<std::string, MachineCode> known_;
};

}  // namespace dtq
