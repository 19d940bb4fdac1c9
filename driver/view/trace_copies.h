#pragma once

#include <string>
#include <vector>

#include "driver/session/trace.h"
#include "runtime/base/file_descriptor.h"

namespace dtq::view {

// Nameless files in $TMPDIR, for events that come only once but must be read twice: by the script,
// and for the pictures. Failures throw Error.
class TraceCopies {
 public:
  // Reads each pipe among the traces to its end, and puts a copy in its place.
  void replace_pipes(std::vector<std::string>& traces, const StopRequest& stop);
  // Returns the path of an empty file, which messages will call `name`.
  std::string add_file(std::string name);

  // The message with the originals' names in place of the copies' paths.
  std::string with_own_names(std::string message) const;

 private:
  struct Copy {
    FileDescriptor file;
    std::string path;
    std::string name;
  };

  std::string adopt(FileDescriptor file, std::string name);

  std::vector<Copy> copies_;
};

}  // namespace dtq::view
