// The second half of a run in parts: END, once, on the merged state.
#pragma once

#include "driver/parts/partial_state.h"
#include "driver/parts/transcript.h"

namespace dtq::parts {

// `script` is the one that made the state. Throws Error.
Result conclude(const PartialState& state, CompileRequest script, JoinedOutput& output);

// The script of a state that was read from a file, which must not be able to run commands or to
// read other files unless the user's `options` allow that.
CompileRequest stored_script(const PartialState& state, const std::vector<std::string>& options);

}  // namespace dtq::parts
