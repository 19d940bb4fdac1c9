// Runs another program to its end.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace dtq {

struct Streams {
  int in;
  int out;
  int err;
};

// Gives the status as wait() does. Throws Error, with only the cause, if it cannot be started.
int run_subprocess(std::vector<std::string> command, const Streams& streams);

struct SubprocessOutput {
  int status;
  std::string out;
  std::string err;
};

// Keeps up to `most` bytes of each stream. Throws likewise.
SubprocessOutput capture_subprocess(std::vector<std::string> command, std::string_view input,
                                    std::size_t most);

}  // namespace dtq
