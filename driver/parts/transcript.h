// What the runs on the inputs print and tell, joined as if it came from one.
#pragma once

#include <dtq/dtq.h>

#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "runtime/base/output/output_file.h"
#include "runtime/engine/incidents.h"

namespace dtq::parts {

// Of one input.
struct Transcript {
  std::string output;
  std::vector<std::pair<Severity, std::string>> messages;
};

class JoinedOutput {
 public:
  JoinedOutput(OutputFile& output, ResultFormat format, Messenger messenger)
      : output_(output), format_(format), messenger_(std::move(messenger)) {}

  void add(const Transcript& transcript);
  // Runs `write` with a file for one more run's output.
  void add_run(const std::function<void(OutputFile&)>& write);
  // The compiler says the same of every input, and is heard once.
  void tell(Severity severity, std::string_view text);

  ResultFormat format() const { return format_; }

 private:
  std::string_view without_repeated_header(std::string_view output);

  OutputFile& output_;
  ResultFormat format_;
  Messenger messenger_;
  std::string header_;
  std::set<std::string, std::less<>> diagnostics_;
};

}  // namespace dtq::parts
