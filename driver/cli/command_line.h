#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/script_text.h"
#include "driver/default_recording.h"
#include "driver/event_dump.h"
#include "driver/trace.h"
#include "runtime/abi/error.h"

namespace dtq {

class UsageError : public Error {
 public:
  using Error::Error;
};

struct CommandLine {
  // Named by the first argument, and by no later one, since those may be macro arguments.
  enum class Subcommand : std::uint8_t { none, record, info, dump };
  enum class Task : std::uint8_t { run, compile, list, help, version };

  // -s names a script; -n, -f, -m and -P give its text.
  struct Script {
    std::string argument;
    std::optional<LastPart> last_part;
  };

  Subcommand subcommand = Subcommand::none;
  Task task = Task::run;
  std::vector<Script> scripts;
  std::vector<std::string> macro_arguments;
  EventOrigin origin;
  bool traces_whole_system = false;
  std::optional<std::int32_t> target;
  // "name" or "name=value": those of -x, and those that other flags stand for.
  std::vector<std::string> options;
  // Of what is printed. A recording's is in `origin`.
  std::string output_path;
  OutputFormat format = OutputFormat::text;
  RecordingExtras extras;
  bool is_verbose = false;

  bool has_live_target() const {
    return origin.live.command || origin.live.pid || traces_whole_system;
  }
};

// `arguments` are without the program's name. Throws UsageError.
CommandLine parse_command_line(std::vector<std::string> arguments);

}  // namespace dtq
