#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/script_text.h"
#include "driver/query.h"
#include "runtime/abi/error.h"

namespace dtq {

class UsageError : public Error {
 public:
  using Error::Error;
};

struct CommandLine {
  enum class Task : std::uint8_t { run, compile, list, help, version };

  // -s names a script; -n, -f, -m and -P give its text.
  struct Script {
    std::string argument;
    std::optional<LastPart> last_part;
  };

  Task task = Task::run;
  std::vector<Script> scripts;
  std::vector<std::string> macro_arguments;
  EventOrigin origin;
  bool traces_whole_system = false;
  std::optional<std::int32_t> target;
  // "name" or "name=value": those of -x, and those that other flags stand for.
  std::vector<std::string> options;
  std::string output_path;
  bool is_verbose = false;
};

// `arguments` are without the program's name. Throws UsageError.
CommandLine parse_command_line(std::vector<std::string> arguments);

std::string_view help_text();

}  // namespace dtq
