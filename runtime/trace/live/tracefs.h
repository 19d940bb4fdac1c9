#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/base/file_descriptor.h"
#include "runtime/trace/providers/tracepoint_format.h"

namespace dtq::live {

// The running kernel's tracepoints. Where tracefs is not mounted, dtq mounts one that is attached
// nowhere, so that no other process sees it and it goes with dtq.
class Tracefs {
 public:
  using Name = std::pair<std::string, std::string>;

  // Throws Error.
  Tracefs();

  // Each group and name.
  const std::vector<Name>& names();
  // Null if there is no such tracepoint. It lasts as long as this does.
  const TracepointFormat* format(const Name& name);

 private:
  std::string read(const std::string& path) const;

  FileDescriptor root_;
  std::vector<Name> names_;
  std::map<Name, std::optional<TracepointFormat>> formats_;
};

}  // namespace dtq::live
