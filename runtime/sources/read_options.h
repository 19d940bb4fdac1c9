// What the user can say about a trace whose content leaves it open, such as which column is which.
#pragma once

#include <span>
#include <string_view>

namespace dtq {

struct ReadOptions {};

// Each is a flag of the command line: `--NAME VALUE`.
struct ReadFlag {
  const char* name;
  std::string_view value_name;
  std::string_view doc;
  // Throws Error, saying what is wrong with the value.
  void (*set)(ReadOptions& options, std::string_view value);
};

std::span<const ReadFlag> read_flags();

}  // namespace dtq
