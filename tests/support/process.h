// Runs the built program, as a user would.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/file_descriptor.h"

namespace dtq::test {

struct Outcome {
  // 128 plus the signal if one ended it.
  int status = 0;
  std::string out;
  std::string err;
};

// A shell command in which `dtq` is the program under test, with pipes to all three streams. Every
// wait throws if it takes over a minute, so that a hang fails the test.
class Process {
 public:
  explicit Process(const std::string& command, const std::filesystem::path& folder = ".");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void write(std::string_view text) const;
  void signal(int number) const;
  // Reads on until standard output has held `text`.
  void wait_for_output(std::string_view text);
  // Reads to the end, leaving standard input as it is.
  Outcome wait();
  // Closes standard input first.
  Outcome finish();

 private:
  bool read_some();

  pid_t pid_ = 0;
  FileDescriptor in_;
  FileDescriptor out_;
  FileDescriptor err_;
  Outcome outcome_;
};

Outcome run(const std::string& command, const std::filesystem::path& folder = ".");

// Whether the tests should rewrite the expected output that they find wrong: DTQ_UPDATE=1.
bool is_updating();

}  // namespace dtq::test
