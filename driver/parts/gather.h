// The first half of a run in parts: the script on each input, short of its END.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "driver/parts/partial_state.h"
#include "driver/parts/transcript.h"
#include "driver/session/trace.h"

namespace dtq::parts {

struct GatherRequest {
  CompileRequest script;
  // How each input is read.
  EventOrigin origin;
  ResultFormat format = ResultFormat::text;
};

// On the origin's own events, which may be live. Throws Error.
std::unique_ptr<PartialState> gather_one(const GatherRequest& request, const StopRequest& stop,
                                         OutputFile& output, const Messenger& messenger);

// On each input, several at a time. `report` gets their transcripts in order. An input that cannot
// be used is left out, and the state says so. Throws Inseparable.
std::unique_ptr<PartialState> gather_each(const GatherRequest& request,
                                          const std::vector<std::string>& inputs,
                                          const StopRequest& stop,
                                          const std::function<void(Transcript)>& report);

// Notes it in the state, and returns the message for the user.
std::string leave_out(PartialState& state, const std::string& input, std::string_view reason);

// Each folder stands for what is in it, unless it is one CTF trace. Throws Error.
std::vector<std::string> expand_folders(const std::vector<std::string>& paths);

}  // namespace dtq::parts
