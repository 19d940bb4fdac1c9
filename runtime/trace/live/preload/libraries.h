// The preloaded libraries: their files, their probes, and what the words of those mean.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/base/file_descriptor.h"
#include "runtime/inprocess/interpose/record.h"

namespace dtq::live::preload {

enum class Library : std::uint8_t { locks, memory, files, mpi };

struct LibraryFacts {
  const char* provider;
  const char* module;
  const char* file_name;
  // Empty if this dtq was built without it.
  std::string_view image;
};

const LibraryFacts& facts_of(Library library);

struct WrappedFunction {
  interpose::Function id;
  std::string_view name;
  Library library;
  std::vector<interpose::Happening> probes;
  // The names of its first words, with spaces between. A lock's are known only by their places.
  std::string_view parameters = {};

  ProbeName probe_name(interpose::Happening happening) const;
};

// In the order of their ids.
std::span<const WrappedFunction> wrapped_functions();

// The types of args[0] and so on, for a probe of a lock.
std::vector<std::string> lock_argument_types(interpose::Happening happening);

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
