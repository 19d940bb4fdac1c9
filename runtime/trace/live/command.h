#pragma once

#include <linux/filter.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/file_descriptor.h"
#include "runtime/trace/live/resources.h"

namespace dtq::live {

// Splits a command as a shell would, by spaces, quotes and backslashes, but expands nothing.
// Throws Error.
std::vector<std::string> split_command(std::string_view text);
// What that splits into exactly these words.
std::string join_command(std::span<const std::string> words);

// The process of `-c`. It exists from the start, so that `$target` has a value, and waits to run
// the command until all probes are in place.
class Command {
 public:
  // Throws Error if there is no such program. With `output`, that is its standard output.
  explicit Command(std::string_view text, int output = STDOUT_FILENO);
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  // Kills the process if it has not ended.
  ~Command();

  std::int32_t pid() const { return pid_; }
  const std::string& path() const { return path_; }
  const std::vector<std::string>& words() const { return words_; }

  // Before release(): adds to the command's environment, or replaces what is there. Throws Error.
  void set_variable(const std::string& name, const std::string& value);

  // Before release(): a seccomp filter for the process to install as its last act before execve.
  void set_filter(std::span<const sock_filter> filter);
  void release();

  // Throws Error if the process has ended without getting to run the command.
  void check() const;

 private:
  struct Shared;

  [[noreturn]] void run_child(char* const* argv, std::vector<char*>& environment, int gate,
                              int output) const;

  std::vector<std::string> words_;
  std::string path_;
  std::int32_t pid_ = 0;
  FileDescriptor handle_;
  FileDescriptor gate_;
  SharedMemory<Shared> shared_;
};

}  // namespace dtq::live
