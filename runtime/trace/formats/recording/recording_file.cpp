#include "runtime/trace/formats/recording/recording_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>

#include "runtime/base/error.h"

namespace dtq::recording {
namespace {

constexpr mode_t owner_only = S_IRUSR | S_IWUSR;

[[noreturn]] void fail(const std::string& path) {
  throw Error(fmt::format("cannot write to {}: {}", path, std::strerror(errno)));
}

// Writing to a named pipe or to /dev/null destroys nothing.
FileDescriptor open_existing(const std::string& path, bool may_overwrite,
                             std::optional<Draft>& draft) {
  FileDescriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  struct stat status = {};
  if (!file || fstat(file.get(), &status) != 0) {
    fail(path);
  }
  if (!may_overwrite && (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode))) {
    throw Error(fmt::format("{} exists; give --force to replace it", path));
  }
  if (status.st_size > 0 && !is_stream(path)) {
    return draft.emplace(path, owner_only).duplicate();
  }
  if (S_ISREG(status.st_mode) &&
      (fchmod(file.get(), owner_only) != 0 || ftruncate(file.get(), 0) != 0)) {
    fail(path);
  }
  return file;
}

}  // namespace

OutputFile create_recording_file(const std::string& path, bool may_overwrite,
                                 std::optional<Draft>& draft) {
  const std::string name = path == "-" ? "standard output" : path;
  FileDescriptor file(
      path == "-" ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                  : open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, owner_only));
  if (!file && errno == EEXIST) {
    file = open_existing(path, may_overwrite, draft);
  }
  if (!file) {
    fail(name);
  }
  if (isatty(file.get()) == 1) {
    throw Error(fmt::format("{} is a terminal; send a recording to a file or a pipe", name));
  }
  return {std::move(file), name};
}

}  // namespace dtq::recording
