// What the runs on the inputs print and tell, joined as if it came from one.
#pragma once

#include <dtq/dtq.h>

#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "driver/parts/joined_csv.h"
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
  // After the last run.
  void finish();
  // The compiler says the same of every input, and is heard once.
  void tell(Severity severity, std::string_view text);

  ResultFormat format() const { return format_; }

 private:
  bool is_repeated(std::string_view json_line);
  void add_text(std::string_view text);

  OutputFile& output_;
  ResultFormat format_;
  Messenger messenger_;
  JoinedCsv csv_;
  std::map<std::string, std::string> descriptions_;
  std::set<std::string, std::less<>> diagnostics_;
};

}  // namespace dtq::parts
