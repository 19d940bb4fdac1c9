// The functions of the running kernel that can have probes: those that ftrace can patch, and whose
// arguments BTF describes.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/trace/live/fbt/kernel_types.h"

namespace dtq::live::fbt {

struct Function {
  KernelTypes* types;
  std::string name;
  // Of its FUNC and its FUNC_PROTO.
  std::uint32_t id;
  std::uint32_t prototype;
};

class FunctionList {
 public:
  // Throws Error, naming what the kernel or the user lacks.
  FunctionList();

  // By the pattern's module and function. Throws Error if it names one function, and that cannot
  // have probes.
  std::vector<Function> find(const ProbeName& pattern);

 private:
  KernelTypes& types_of(std::string_view module);
  [[noreturn]] void refuse(const ProbeName& pattern);

  // ftrace's list, which `patchable_` points into.
  std::string text_;
  // By module, how many functions have each name.
  std::map<std::string_view, std::unordered_map<std::string_view, int>> patchable_;
  KernelTypes core_;
  std::map<std::string_view, KernelTypes> modules_;
};

}  // namespace dtq::live::fbt
