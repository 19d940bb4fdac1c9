// Joins the compiler and the runtime: one script over some traces.
#pragma once

#include <dtq/results.h>

#include <string>

#include "compiler/compile.h"
#include "driver/session/number_types.h"
#include "driver/session/trace.h"
#include "runtime/base/output/output_file.h"
#include "runtime/engine/listener.h"
#include "runtime/engine/run_part.h"

namespace dtq {

struct RunHooks;

struct RunRequest {
  OutputFile& output;
  Listener* listener = nullptr;
  // Whether Result::aggregations is filled in, which takes a copy of them all.
  bool wants_aggregations = false;
  // Gets each batch once it is handled, which is only in part if the script has called exit().
  std::function<void(const Batch&, std::optional<Time> exit_time)> after_batch = {};
  RunPart part = {};
  // For the stage that only runs END, these stand in for those about the trace.
  std::vector<Doubt> doubts = {};
  // Whether Result::tables is filled in along with the aggregations.
  bool wants_tables = true;
  bool prints_at_end = true;
};

// Open the traces, compile, then run. Each step throws Error if it cannot be done.
class Session {
 public:
  Session(EventOrigin origin, const StopRequest& stop, Messenger messenger);

  // Adds the bundled libraries, and the trace's own $target unless the request has one. The script
  // sees the flag as `in_parts`.
  void compile(CompileRequest request, bool is_in_parts = false);

  // Checks the script in silence, which settles the types of the fields that it reads. A script
  // that does not compile is taken to read and divide every integer.
  IntegerUses rehearse(CompileRequest request, bool is_in_parts = false);

  // Runs the program once. Each failure and doubt has also gone to the messenger.
  Result run(const RunRequest& request);

  // What the trace is known to lack, once it has been read.
  std::vector<Doubt> doubts_about_trace(bool has_events = true);
  std::optional<CommandEnd> command_end() const;

  Trace& trace() { return trace_; }
  const Catalogue& catalogue() const { return trace_.catalogue(); }
  const Program& program() const { return program_; }
  // Without those of the libraries' clauses.
  std::vector<Enabling> own_enablings() const;

 private:
  Program translate(CompileRequest request, bool is_in_parts, Warnings& warnings);
  std::optional<std::string> input_name() const;
  bool needs_only_clock() const;
  // Says whether the script got any event.
  bool run_trace(Machine& machine, const RunRequest& request, RunHooks hooks);

  Trace trace_;
  Program program_;
  std::vector<std::string> script_names_;
};

// A file, or else the bundled script of that name. Throws Error.
ScriptText find_script(const std::string& name);

}  // namespace dtq
