#pragma once

#include <string>
#include <string_view>

#include "runtime/abi/options.h"

namespace dtq {

struct Preprocessed {
  std::string text;
  std::string warnings;
};

// Runs the system's C preprocessor over a script. Throws Error, with its messages, if it fails.
Preprocessed preprocess(const std::string& name, std::string_view text, const Options& options);

}  // namespace dtq
