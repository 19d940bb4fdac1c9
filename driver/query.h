// Joins the compiler and the runtime: one script over some traces.
#pragma once

#include <string>

#include "compiler/compile.h"
#include "driver/trace.h"
#include "runtime/output/output_file.h"

namespace dtq {

// Open the traces, compile, then run. Each step throws Error if it cannot be done.
class Query {
 public:
  Query(EventOrigin origin, const StopRequest& stop, Messenger messenger);

  // Adds the bundled libraries, and the trace's own $target unless the request has one.
  void compile(CompileRequest request);

  // Runs the program once. Returns the status that the script gave to exit(), or 0.
  int run(OutputFile& output);

  Trace& trace() { return trace_; }
  const Catalogue& catalogue() const { return trace_.catalogue(); }
  const Program& program() const { return program_; }

 private:
  bool needs_only_clock() const;
  void run_trace(Machine& machine);
  void tell_of_silence();

  Trace trace_;
  Program program_;
};

// A file, or else the bundled script of that name. Throws Error.
ScriptText find_script(const std::string& name);

}  // namespace dtq
