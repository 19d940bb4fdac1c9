// --format: a run's output for programs to read.
#pragma once

#include <dtq/dtq.h>

#include <memory>
#include <set>
#include <string>

#include "driver/session/session.h"

namespace dtq {

class ResultWriter : public Listener {
 public:
  explicit ResultWriter(OutputFile& output) : output_(output) {}

  void on_pause() override { output_.flush(); }
  // In place of finish(), when another writer is to hear END.
  virtual void end_part() { output_.flush(); }
  // Writes what is left, and flushes.
  virtual void finish(const Result& /*result*/) { output_.flush(); }

 protected:
  OutputFile& output() { return output_; }

 private:
  OutputFile& output_;
};

inline bool holds_stacks(ResultFormat format) {
  return format == ResultFormat::folded || format == ResultFormat::svg ||
         format == ResultFormat::pprof;
}

// Of an aggregation in a script with tables. A report keeps its working in aggregations too. It
// loops over those, or empties them in END.
bool is_shown(const Program& program, std::size_t id);

// The names of the aggregations that a script with tables prints only by `printa("", ...)`. That is
// how it gives a flame graph more stacks than its tables show.
std::set<std::string> silent_aggregations(const Program& program);
// Those, and the ones that a script with tables does not show.
std::set<std::string> working_aggregations(const Program& program);

// Null for text, which the engine writes itself. Throws Error if the format cannot hold what the
// program prints. The messenger hears of what is printed and has no place in the format.
std::unique_ptr<ResultWriter> make_result_writer(ResultFormat format, const Program& program,
                                                 OutputFile& output, const Messenger& messenger);

// Runs a compiled session, with its output in that format.
Result run_in_format(Session& session, ResultFormat format, const RunRequest& request);

}  // namespace dtq
