#include "runtime/base/output/whole_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

#include "runtime/base/error.h"

namespace dtq {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, int error = errno) {
  throw Error(fmt::format("cannot write to {}: {}", path, std::strerror(error)));
}

}  // namespace

// /dev/stdout may lead to a regular file, which the shell holds open and which must stay.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path.starts_with("/dev/std") ||
         path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
}

Draft::Draft(const std::string& path, mode_t mode) : path_(path) {
  constexpr std::size_t longest_stem = 200;
  std::error_code error;
  target_ = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error || fs::is_directory(target_, error)) {
    fail(path, error ? error.value() : EISDIR);
  }
  name_ = target_.parent_path() / fmt::format(".{}.{:08x}",
                                              target_.filename().string().substr(0, longest_stem),
                                              std::random_device()());
  file_ = FileDescriptor(open(name_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file_) {
    fail(path);
  }
}

Draft::~Draft() {
  if (!is_kept_) {
    unlink(name_.c_str());
  }
}

FileDescriptor Draft::duplicate() const {
  return FileDescriptor(fcntl(file_.get(), F_DUPFD_CLOEXEC, 0));
}

void Draft::commit() const {
  if (fsync(file_.get()) != 0 || rename(name_.c_str(), target_.c_str()) != 0) {
    fail(path_);
  }
}

std::string Draft::whereabouts() const {
  return fmt::format("stopped, so {} is as it was; what there is so far is in {}", path_,
                     name_.string());
}

void refuse_to_overwrite(const std::vector<std::string>& inputs, const std::string& output) {
  if (output == "-" || output.empty()) {
    return refuse_to_overwrite(inputs, "/dev/stdout");
  }
  std::error_code ignored;
  if (!fs::is_regular_file(output, ignored)) {
    return;
  }
  const auto is_output = [&](const fs::path& path) {
    return fs::equivalent(path, output, ignored);
  };
  for (const std::string& input : inputs) {
    bool is_read = is_output(input == "-" ? "/dev/stdin" : input);
    for (fs::recursive_directory_iterator entry(input, ignored);
         !is_read && entry != fs::end(entry); entry.increment(ignored)) {
      is_read = is_output(entry->path());
    }
    if (is_read) {
      throw Error(fmt::format("{} is being read, so the output cannot go there", output));
    }
  }
}

void require_writable(const std::string& path) {
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) {
    fail(path);
  }
  if (!is_stream(path)) {
    const Draft trial(path, S_IRUSR | S_IWUSR);
  }
}

void require_own_kind(const std::string& path, std::string_view magic, std::string_view kind) {
  require_writable(path);
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) || fs::is_empty(path, ignored)) {
    return;
  }
  std::string start(magic.size(), '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  if (start != magic) {
    throw Error(fmt::format("{} exists and is no {}, so it is not replaced", path, kind));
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
  OutputFile file = OutputFile::replacing(path);
  file.text() = content;
  file.commit();
}

FileDescriptor make_nameless_file(const std::string& path) {
  const std::string beside = is_stream(path) ? (fs::temp_directory_path() / "dtq").string() : path;
  return Draft(beside, S_IRUSR | S_IWUSR).duplicate();
}

}  // namespace dtq
