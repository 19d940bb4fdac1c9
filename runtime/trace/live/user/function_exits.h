// The instructions at which a function ends.
//
// The kernel's return probe replaces the return address, and an exception that meets it ends the
// program. So where exceptions can be thrown, the probes go on these instructions instead.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/trace/live/user/program_file.h"

namespace dtq::live::user {

struct FunctionExit {
  std::uint64_t offset;
  // It jumps to code that is not known until then, so the result is not there yet.
  bool is_jump;
  // Other functions pass it too, or it may be a jump within the function. It ends a call only if
  // the stack pointer is what it was at the entry.
  bool is_shared;
};

// Follows the jumps to other functions of the file. Nothing if the code cannot be decoded.
std::optional<std::vector<FunctionExit>> find_exits(ProgramFile& file, std::uint64_t offset);

}  // namespace dtq::live::user
