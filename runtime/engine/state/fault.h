#pragma once

#include <string>

#include "runtime/abi/frame.h"

namespace dtq {

// Thrown by a subroutine to end the clause that called it. It never passes through compiled code:
// the services catch it and set the frame's fault.
struct Fault {
  FaultKind kind;
  Word value = 0;
  // What the user may want to know besides.
  std::string detail = {};
};

}  // namespace dtq
