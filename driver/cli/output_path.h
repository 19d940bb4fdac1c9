#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/abi/error.h"

namespace dtq {

// Throws Error if the output is one of the inputs, by any name. `-` is a standard stream.
inline void refuse_to_overwrite(const std::vector<std::string>& inputs, const std::string& output) {
  for (const std::string& input : inputs) {
    std::error_code ignored;
    if (output != "-" &&
        std::filesystem::equivalent(input == "-" ? "/dev/stdin" : input, output, ignored)) {
      throw Error(fmt::format("{} is being read, so the output cannot go there", output));
    }
  }
}

}  // namespace dtq
