// --format: a run's output for programs to read.
#pragma once

#include <dtq/dtq.h>

#include <memory>

#include "driver/session/session.h"

namespace dtq {

class ResultWriter : public Listener {
 public:
  explicit ResultWriter(OutputFile& output) : output_(output) {}

  void on_pause() override { output_.flush(); }
  // Writes what is left, and flushes.
  virtual void finish(const Result& /*result*/) { output_.flush(); }

 protected:
  OutputFile& output() { return output_; }

 private:
  OutputFile& output_;
};

// Null for text, which the engine writes itself. Throws Error if the format cannot hold what the
// program prints. The messenger hears of what is printed and has no place in the format.
std::unique_ptr<ResultWriter> make_result_writer(ResultFormat format, const Program& program,
                                                 OutputFile& output, const Messenger& messenger);

// Runs a compiled session, with its output in that format.
Result run_in_format(Session& session, ResultFormat format, const RunRequest& request);

}  // namespace dtq
