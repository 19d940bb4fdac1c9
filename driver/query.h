// Joins the compiler and the runtime: one script over some traces.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "runtime/engine/incidents.h"
#include "runtime/output/output_file.h"
#include "runtime/sources/live/live_source.h"
#include "runtime/sources/read_options.h"

namespace dtq {

// Where events come from: the traces, or with none the running system.
struct EventOrigin {
  std::vector<std::string> traces = {};
  ReadOptions read_options = {};
  LiveTarget live = {};
};

// Open the traces, compile, then run. Each step throws Error if it cannot be done.
class Query {
 public:
  Query(EventOrigin origin, const StopRequest& stop, Messenger messenger);

  // Adds the bundled libraries, and the trace's own $target unless the request has one.
  void compile(CompileRequest request);

  // Runs the program once. Returns the status that the script gave to exit(), or 0.
  int run(OutputFile& output);

  const Catalogue& catalogue() const { return catalogue_; }
  const Program& program() const { return program_; }

 private:
  bool needs_only_clock() const;
  void run_trace(Machine& machine);
  void tell_new_notices();

  EventOrigin origin_;
  const StopRequest& stop_;
  Messenger messenger_;
  Catalogue catalogue_;
  StringPool strings_;
  TraceReport report_;
  std::size_t notices_told_ = 0;
  Program program_;
  std::optional<ProbeFilter> filter_;
  std::unique_ptr<Source> source_;
};

// A file, or else the bundled script of that name. Throws Error.
ScriptText find_script(const std::string& name);

}  // namespace dtq
