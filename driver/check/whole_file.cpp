#include "driver/check/whole_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>

#include "runtime/abi/error.h"

namespace dtq::check {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, int error = errno) {
  throw Error(fmt::format("cannot write to {}: {}", path, std::strerror(error)));
}

// /dev/stdout may lead to a regular file, which the shell holds open and which must stay.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path.starts_with("/dev/std") ||
         path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
}

// A file beside another, which is removed unless it takes that one's place.
class Draft {
 public:
  Draft(const std::string& path, mode_t mode) : path_(path) {
    std::error_code error;
    target_ = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error || fs::is_directory(target_, error)) {
      fail(path, error ? error.value() : EISDIR);
    }
    name_ = target_.parent_path() / fmt::format(".dtq-{:08x}", std::random_device()());
    file_ = FileDescriptor(open(name_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (!file_) {
      fail(path);
    }
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(name_.c_str()); }

  FileDescriptor duplicate() const {
    return FileDescriptor(fcntl(file_.get(), F_DUPFD_CLOEXEC, 0));
  }

  void commit() const {
    if (fsync(file_.get()) != 0 || rename(name_.c_str(), target_.c_str()) != 0) {
      fail(path_);
    }
  }

 private:
  std::string path_;
  fs::path target_;
  fs::path name_;
  FileDescriptor file_;
};

}  // namespace

void require_writable(const std::string& path) {
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) {
    fail(path);
  }
  if (!is_stream(path)) {
    const Draft trial(path, S_IRUSR | S_IWUSR);
  }
}

void replace_file(const std::string& path, mode_t mode,
                  const std::function<void(OutputFile&)>& write) {
  if (is_stream(path)) {
    OutputFile stream(path);
    write(stream);
    stream.flush();
    return;
  }
  const Draft draft(path, mode);
  OutputFile file(draft.duplicate(), path);
  write(file);
  file.flush();
  draft.commit();
}

void replace_file(const std::string& path, std::string_view content) {
  struct stat old = {};
  const bool is_file = !is_stream(path) && stat(path.c_str(), &old) == 0;
  replace_file(path, DEFFILEMODE, [&](OutputFile& file) {
    if (is_file) {
      fchmod(file.descriptor(), old.st_mode & ACCESSPERMS);
    }
    file.text() = content;
  });
}

FileDescriptor make_nameless_file(const std::string& path) {
  const std::string beside = is_stream(path) ? (fs::temp_directory_path() / "dtq").string() : path;
  return Draft(beside, S_IRUSR | S_IWUSR).duplicate();
}

}  // namespace dtq::check
