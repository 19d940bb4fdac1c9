#include "runtime/base/input/spill_file.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/base/error.h"

namespace dtq {
namespace {

std::string temporary_folder() {
  const char* variable = std::getenv("TMPDIR");
  return variable != nullptr && *variable != '\0' ? variable : "/tmp";
}

}  // namespace

SpillFile::SpillFile(std::string purpose, std::size_t buffer_size)
    : purpose_(std::move(purpose)), buffer_size_(buffer_size) {}

void SpillFile::append(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > buffer_size_) {
    write_out(buffer_);
    buffer_.clear();
  }
  if (bytes.size() > buffer_size_) {
    write_out(bytes);
  } else {
    buffer_ += bytes;
  }
}

std::size_t SpillFile::read(std::uint64_t offset, std::span<char> into) const {
  std::size_t done = 0;
  while (done < into.size() && offset + done < written_) {
    const ssize_t count =
        pread(file_.get(), &into[done], into.size() - done, static_cast<off_t>(offset + done));
    if (count <= 0) {
      fail();
    }
    done += count;
  }
  const std::span<char> rest = into.subspan(done);
  return rest.empty() ? done
                      : done + buffer_.copy(rest.data(), rest.size(), offset + done - written_);
}

FileDescriptor SpillFile::release() && {
  write_out(buffer_);
  lseek(file_.get(), 0, SEEK_SET);
  return std::move(file_);
}

void SpillFile::write_out(std::string_view bytes) {
  if (!file_) {
    std::string path = temporary_folder() + "/dtq-XXXXXX";
    file_ = FileDescriptor(mkostemp(path.data(), O_CLOEXEC));
    if (!file_) {
      fail();
    }
    unlink(path.c_str());
  }
  while (!bytes.empty()) {
    const ssize_t count = write(file_.get(), bytes.data(), bytes.size());
    if (count < 0) {
      fail();
    }
    bytes.remove_prefix(static_cast<std::size_t>(count));
    written_ += static_cast<std::size_t>(count);
  }
}

void SpillFile::fail() const {
  const std::string cause = std::strerror(errno);
  throw Error(fmt::format("cannot write to {} in order to {}: {}; set TMPDIR to a folder with room",
                          temporary_folder(), purpose_, cause));
}

}  // namespace dtq
