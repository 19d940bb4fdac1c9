// A run in parts: the script on each input, short of its END, and then END once on the merged
// state.
#pragma once

#include "driver/parts/partial_state.h"
#include "driver/parts/transcript.h"
#include "driver/session/trace.h"

namespace dtq::parts {

struct GatherRequest {
  CompileRequest script;
  EventOrigin origin;
  ResultFormat format = ResultFormat::text;
  // If set, it gives the fields that are doubles in any of the run's inputs.
  std::function<std::vector<ProbeField>()> real_fields = {};
};

using Reporter = std::function<void(const Transcript&)>;

// On the origin's events together, which may be live. Throws Error.
std::unique_ptr<PartialState> gather_one(const GatherRequest& request, const StopRequest& stop,
                                         OutputFile& output, const Messenger& messenger);

// On each of its traces, several at a time. `report` gets their transcripts in order. An input that
// cannot be used is left out, and the state says so. Throws Inseparable.
std::unique_ptr<PartialState> gather_each(const GatherRequest& request, const StopRequest& stop,
                                          const Reporter& report);

// The same, with the traces dealt out to a team. Its first member leads, and the others follow with
// a request that lacks the script and the traces.
std::unique_ptr<PartialState> lead(const Team& team, GatherRequest request, const Reporter& report);
void follow(const Team& team, GatherRequest request);

// Notes it in the state, and returns the message for the user.
std::string leave_out(PartialState& state, const std::string& input, std::string_view reason);

// Each folder stands for what is in it, unless it is one CTF trace. Throws Error.
std::vector<std::string> expand_folders(const std::vector<std::string>& paths);

// Runs END. `script` is the one that made the state. Throws Error.
Result conclude(const PartialState& state, CompileRequest script, JoinedOutput& output,
                bool wants_aggregations);

// Works them out from the state's script and probes, if its file lacks them.
void restore_integer_uses(PartialState& state, const std::vector<std::string>& options);
// The script of a state that was read from a file, which must not be able to run commands or to
// read other files unless the user's `options` allow that.
CompileRequest stored_script(const PartialState& state, const std::vector<std::string>& options);

}  // namespace dtq::parts
