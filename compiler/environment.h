#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/abi/builtin.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/discovery.h"
#include "runtime/abi/frame.h"

namespace dtq {

// What a script is compiled against.
struct Environment {
  // The compiler adds the script's tick-N probes.
  Catalogue& catalogue;
  // Nothing if there is no trace, and the script runs by the clock.
  std::optional<TraceInfo> trace;
  // How to record what the trace lacks; see Source::advice.
  std::function<std::string(std::string_view missing)> advice;
  std::span<const Builtin> builtins;
  const Services& services;
  // Null if the catalogue is all there is.
  Discovery* discovery = nullptr;
  // `inputname`: the one trace, or the command.
  std::optional<std::string> input_name = {};
};

}  // namespace dtq
