#include "driver/view/trace_copies.h"

#include <boost/algorithm/string/replace.hpp>
#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "runtime/base/error.h"
#include "runtime/base/input/byte_stream.h"
#include "runtime/base/input/spill_file.h"

namespace dtq::view {
namespace {

constexpr const char* purpose = "keep a copy of the events";

// Standard input may be a file, but reading it moves its position for good.
bool comes_once(const std::string& path) {
  std::error_code ignored;
  return path == "-" || std::filesystem::is_other(path, ignored);
}

FileDescriptor copy_of(const std::string& path, const std::string& name, const StopRequest& stop) {
  FileDescriptor file(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) {
    throw Error(fmt::format("cannot open {}: {}", name, std::strerror(errno)));
  }
  FileStream stream(std::move(file), name, stop);
  SpillFile copy(purpose);
  std::vector<char> buffer(std::size_t{64} << 10);
  while (const std::size_t count = stream.read(buffer)) {
    copy.append({buffer.data(), count});
  }
  return std::move(copy).release();
}

}  // namespace

void TraceCopies::replace_pipes(std::vector<std::string>& traces, const StopRequest& stop) {
  for (std::string& path : traces) {
    if (comes_once(path)) {
      const std::string name = path == "-" ? "standard input" : path;
      path = adopt(copy_of(path, name, stop), name);
    }
  }
}

std::string TraceCopies::add_file(std::string name) {
  return adopt(SpillFile(purpose).release(), std::move(name));
}

// Each path has its own number of slashes, so none is the start of another, or one that the user
// gave.
std::string TraceCopies::adopt(FileDescriptor file, std::string name) {
  std::string path =
      fmt::format("/proc/self/fd/{}{}", std::string(copies_.size() + 1, '/'), file.get());
  copies_.push_back({std::move(file), path, std::move(name)});
  return path;
}

std::string TraceCopies::with_own_names(std::string message) const {
  for (const Copy& copy : copies_) {
    boost::replace_all(message, copy.path, copy.name);
  }
  return message;
}

}  // namespace dtq::view
