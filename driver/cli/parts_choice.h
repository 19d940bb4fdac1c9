#pragma once

#include <string>
#include <vector>

#include "driver/cli/console.h"
#include "driver/cli/event_choice.h"
#include "driver/cli/output_choice.h"
#include "driver/parts/gather.h"

namespace dtq {

// What the command line says about running a script in parts.
struct PartsChoice {
  bool takes_each = false;
  std::string list_path;
  std::string partial_path;

  FlagGroup flags();
  Flag partial_flag();
  bool is_chosen() const { return takes_each || !partial_path.empty(); }
  // Throws UsageError.
  void validate(const ScriptChoice& scripts, const EventChoice& events) const;

  // With --each and no other inputs, the words without a `=` are not the script's but the inputs.
  parts::GatherRequest request(const ScriptChoice& scripts, const EventChoice& events,
                               const OutputChoice& output) const;
  std::vector<std::string> inputs(const ScriptChoice& scripts, const EventChoice& events) const;

  // Where the script's text goes. Throws Error if that, or the state, could not be written.
  OutputFile open_output(const OutputChoice& output, Console& console) const;
  // Stores the state, or else runs END on it. Returns the exit status.
  int finish(const parts::PartialState& state, const CompileRequest& script,
             parts::JoinedOutput& output) const;

  // All of the above, in this process.
  int run(const ScriptChoice& scripts, const EventChoice& events, const OutputChoice& output,
          Console& console) const;
};

}  // namespace dtq
