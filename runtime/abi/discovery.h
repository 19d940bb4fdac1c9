#pragma once

#include <string_view>

#include "runtime/abi/options.h"
#include "runtime/abi/probe.h"

namespace dtq {

// The path by which a live source is asked for all that a list of its probes should show.
inline constexpr std::string_view every_field = "*";

// And that by which the checker asks for every system call, when what it makes of a script depends
// on which ones a description matches. See ReadOptions::lists_calls_on_demand.
inline constexpr std::string_view every_call = "syscall:::";

// Some sources cannot list all that they have when they are opened: a process has a probe for each
// function, and a log may show a new field on its last line. The compiler tells them what a script
// names, and they add that to the catalogue. Each of these may throw Error.
class Discovery {
 public:
  virtual ~Discovery() = default;

  // Called first. `options` does not outlive the call.
  virtual void configure(const Options& /*options*/) {}

  // Called with each description of the user's scripts, before any is matched. Says whether probes
  // that it matches may yet appear during the run, so that it is no error if none does now.
  virtual bool discover(const ProbeName& /*pattern*/) { return false; }

  // Called with each path that a clause reads, such as "args->user.id", and each step of it. Also
  // with the facts that it needs and that a trace may show late, such as "stack" or "vtimestamp".
  virtual void discover_field(std::string_view /*path*/) {}
};

}  // namespace dtq
