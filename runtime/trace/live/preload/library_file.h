#pragma once

#include <string>

#include "runtime/base/file_descriptor.h"
#include "runtime/trace/live/preload/wrapped_functions.h"

namespace dtq::live::preload {

// Whether this dtq was built with it.
bool is_built(Library library);

// A copy of one of the libraries inside dtq, with its settings filled in, for LD_PRELOAD to name.
// It is in memory, so it needs no folder that allows writing and running, and leaves nothing
// behind.
class LibraryFile {
 public:
  // Throws Error.
  LibraryFile(Library library, const interpose::Settings& settings);
  LibraryFile(const LibraryFile&) = delete;
  LibraryFile& operator=(const LibraryFile&) = delete;
  ~LibraryFile();

  const std::string& path() const { return path_; }

 private:
  FileDescriptor file_;
  std::string path_;
  bool is_on_disk_ = false;
};

}  // namespace dtq::live::preload
