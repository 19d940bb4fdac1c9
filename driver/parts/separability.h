#pragma once

#include "driver/session/session.h"

namespace dtq::parts {

class Inseparable : public CompileError {
 public:
  using CompileError::CompileError;
};

// Only aggregations get from the inputs to END. Throws Inseparable, with the place and the reason,
// if the script needs more than that, or if it uses an aggregation while that is still a part.
NumberUses compile_for_parts(Session& session, CompileRequest script);

}  // namespace dtq::parts
