#include "compiler/jit/code_cache.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

#include <utility>

namespace dtq {

MachineCode CodeCache::code_for(EmittedModule emitted) {
  // Each trace may have a $target of its own.
  constexpr std::size_t most_kept = 16;
  std::string text;
  llvm::raw_string_ostream(text) << *emitted.module;
  std::unique_lock lock(mutex_);
  if (const auto found = known_.find(text); found != known_.end()) {
    return found->second;
  }
  lock.unlock();
  MachineCode code = jit(std::move(emitted));
  lock.lock();
  if (known_.size() < most_kept) {
    known_.emplace(std::move(text), code);
  }
  return code;
}

}  // namespace dtq
