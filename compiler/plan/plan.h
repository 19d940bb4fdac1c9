// The plan stage: decides what the source must capture and where each variable lives, and refuses
// a script that needs what the trace does not hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "compiler/check/tree.h"
#include "compiler/environment.h"
#include "compiler/source/diagnostic.h"

namespace dtq {

// How often a clause can run, and so how much compile time it deserves.
enum class Heat : std::uint8_t {
  never,  // its predicate is false
  cold,   // BEGIN, END, ERROR and ticks, and what is too large to optimise
  hot,    // the trace's events
};

struct Plan {
  // Complete but for the sites, the temporaries and the code.
  Program program;
  // For each variable: its first word in its area, or its index among the arrays.
  std::vector<std::size_t> homes;
  // For each clause.
  std::vector<Heat> heat;
  // A subroutine may leave something in the frame, which must then be cleared.
  bool has_subroutines = false;
};

// Throws CompileError.
Plan make_plan(const tree::Script& script, const Options& options, const Environment& environment,
               Warnings& warnings);

// The parts of make_plan().
void plan_storage(const tree::Script& script, Plan& plan);
void plan_capture(const tree::Script& script, const Environment& environment, Warnings& warnings,
                  Plan& plan);
// After plan_capture().
void plan_order(const tree::Script& script, Plan& plan);
void plan_calls(const tree::Script& script, Plan& plan);
// Only for a live source.
void plan_memory(const tree::Script& script, const Catalogue& catalogue, Plan& plan);

}  // namespace dtq
