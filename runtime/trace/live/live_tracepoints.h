// Adds the running kernel's tracepoints to a live trace as descriptions ask for them: for event:::,
// and for the providers that are made of them.
#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "runtime/abi/probe.h"
#include "runtime/base/file_descriptor.h"
#include "runtime/trace/live/captures.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/providers/router.h"

namespace dtq::live {

// Where tracefs is not mounted, dtq mounts one that is attached nowhere, so that no other process
// sees it and it goes with dtq. Throws Error.
FileDescriptor open_tracefs();

class LiveTracepoints {
 public:
  explicit LiveTracepoints(Contents& contents) : contents_(&contents) {}

  // Only a description that names one of these providers needs tracefs.
  void discover(const ProbeName& pattern);

  void start(Router& router, const Captures& captures, Request& request) const;

 private:
  // A group and a name.
  using Name = std::pair<std::string, std::string>;

  std::string read(const std::string& path) const;
  const std::set<Name>& names();
  // Sets that flag of its type, if the kernel has the tracepoint.
  void use(const Name& name, bool EventType::* purpose);

  Contents* contents_;
  FileDescriptor tracefs_;
  std::set<Name> names_;
  std::map<Name, std::uint32_t> types_;
};

}  // namespace dtq::live
