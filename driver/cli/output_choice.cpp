#include "driver/cli/output_choice.h"

namespace dtq {

FlagGroup OutputChoice::flags() {
  return {"Output",
          {choice_flag("--format", {"text", "json", "csv", "folded"},
                       "text, JSON Lines, a table, or stacks for flame graph tools",
                       [this](std::size_t place) { format = static_cast<ResultFormat>(place); }),
           {"-o", "FILE", "append text to a file; any other format replaces it", sets(path)}}};
}

EventOrigin OutputChoice::shield(EventOrigin origin) const {
  if (format != ResultFormat::text) {
    origin.live.command_output = STDERR_FILENO;
  }
  return origin;
}

}  // namespace dtq
