#pragma once

#include "driver/cli/flag.h"
#include "driver/cli/script_choice.h"
#include "driver/session/trace.h"

namespace dtq {

// What the command line says about where the events come from.
struct EventChoice {
  EventOrigin origin;
  bool traces_whole_system = false;

  // -r, and the time window.
  FlagGroup trace_flags();
  // Those, and -c, -p and --all.
  FlagGroup flags();
  // For logs and other traces that leave something open.
  FlagGroup reading_flags();

  bool has_live_target() const {
    return origin.live.command || origin.live.pid || traces_whole_system;
  }

  // These throw UsageError.
  void require_trace(std::string_view subcommand) const;
  // Both choices, and that they fit together.
  void validate(const ScriptChoice& scripts = {}) const;
};

}  // namespace dtq
