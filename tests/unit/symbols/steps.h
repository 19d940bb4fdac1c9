// What tests/programs/single_step.c writes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/symbols/symbolizer.h"

namespace dtq::test {

struct Steps {
  struct Step {
    // A `user_regs_struct`.
    std::string registers;
    std::string stack;
  };

  std::vector<Step> steps;
  std::vector<symbols::Mapping> mappings;
};

// The program has ended by the time that this returns.
Steps run_single_step(std::string_view mode, std::string_view program = "single_step");

// The names of a stack's functions, without modules and offsets, as "inner < outer < main".
std::string functions_in(std::string_view stack);

}  // namespace dtq::test
