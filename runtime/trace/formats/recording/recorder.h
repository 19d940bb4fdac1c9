#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "runtime/trace/model/source.h"

namespace dtq {

// By what is missing, as in Source::advice. The entry "" serves for all else.
using RecordingAdvice = std::map<std::string, std::string, std::less<>>;

struct RecordingOptions {
  // "-" is standard output.
  std::string path = {};
  bool may_overwrite = false;
  // Whether the events can be read again. If not, the file is worth having even if it is not whole.
  bool can_be_repeated = false;
  // zstd's level, or 0 for none.
  int compression = 3;
  // For what the plan leaves out.
  RecordingAdvice advice = {};
};

// A source that passes on another's events, and writes those that the plan names to a .dtq file,
// which start() makes. Besides Error, its calls throw OutputClosed if that is a pipe that is
// closed.
class Recorder : public Source {
 public:
  // Ends the file, after the last read and the last symbol that is looked up.
  virtual void finish() = 0;
};

std::unique_ptr<Recorder> make_recorder(std::unique_ptr<Source> source, RecordingOptions options,
                                        const SourceContext& context);

}  // namespace dtq
