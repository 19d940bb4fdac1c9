#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/input/byte_stream.h"

namespace dtq {
namespace {

[[noreturn]] void fail_to_read(const std::string& name) {
  throw Error(fmt::format("cannot read {}: {}", name, std::strerror(errno)));
}

}  // namespace

FileStream::FileStream(FileDescriptor fd, std::string name, const StopRequest& stop)
    : fd_(std::move(fd)), name_(std::move(name)), stop_(&stop) {
  struct stat status = {};
  is_regular_ = fstat(fd_.get(), &status) == 0 && S_ISREG(status.st_mode);
  if (is_regular_) {
    start_ = static_cast<std::uint64_t>(lseek(fd_.get(), 0, SEEK_CUR));
  }
}

std::size_t FileStream::read(std::span<char> into) {
  while (true) {
    if (!is_regular_ && !was_stopped_) {
      stop_->wait_for(fd_.get(), std::nullopt);
    }
    if (stop_->is_raised() && !was_stopped_) {
      // Events that were written before the stop still count.
      int waiting = 0;
      if (!is_regular_ && ioctl(fd_.get(), FIONREAD, &waiting) == 0) {
        left_to_drain_ = static_cast<std::size_t>(waiting);
      }
      was_stopped_ = true;
    }
    const std::size_t wanted = was_stopped_ ? std::min(into.size(), left_to_drain_) : into.size();
    const ssize_t count = wanted == 0 ? 0 : ::read(fd_.get(), into.data(), wanted);
    if (count >= 0) {
      left_to_drain_ -= was_stopped_ ? static_cast<std::size_t>(count) : 0;
      bytes_read_ += static_cast<std::size_t>(count);
      return static_cast<std::size_t>(count);
    }
    if (errno != EINTR && errno != EAGAIN) {
      fail_to_read(name_);
    }
  }
}

bool FileStream::would_block() const {
  return !wait(std::chrono::nanoseconds(0));
}

bool FileStream::wait(std::chrono::nanoseconds limit) const {
  return is_regular_ || stop_->wait_for(fd_.get(), limit) || stop_->is_raised();
}

std::unique_ptr<FileStream> FileStream::reopen() const {
  FileDescriptor fd(fcntl(fd_.get(), F_DUPFD_CLOEXEC, 0));
  if (!fd || lseek(fd.get(), static_cast<off_t>(start_), SEEK_SET) < 0) {
    fail_to_read(name_);
  }
  return std::make_unique<FileStream>(std::move(fd), name_, *stop_);
}

std::uint64_t FileStream::length() const {
  struct stat status = {};
  if (fstat(fd_.get(), &status) != 0) {
    fail_to_read(name_);
  }
  return std::max<std::uint64_t>(status.st_size, start_) - start_;
}

// Short only at the end of the file.
std::size_t FileStream::read_fully(std::uint64_t offset, std::span<char> into) const {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t count = pread(fd_.get(), into.data() + done, into.size() - done,
                                static_cast<off_t>(start_ + offset + done));
    if (count < 0) {
      fail_to_read(name_);
    }
    if (count == 0) {
      break;
    }
    done += static_cast<std::size_t>(count);
  }
  return done;
}

std::string FileStream::read_at(std::uint64_t offset, std::size_t size) const {
  const std::uint64_t end = length();
  std::string bytes(offset < end ? std::min<std::uint64_t>(size, end - offset) : 0, '\0');
  bytes.resize(read_fully(offset, bytes));
  return bytes;
}

// The last bytes are left to read(), since the files of /sys claim a length that they do not have.
std::size_t FileStream::skip(std::size_t size) {
  if (stop_->is_raised() || bytes_read_ + size > length() ||
      lseek(fd_.get(), static_cast<off_t>(size), SEEK_CUR) < 0) {
    return 0;
  }
  bytes_read_ += size;
  return size;
}

void FileStream::read_skipped(std::uint64_t offset, std::span<char> into) const {
  if (read_fully(offset, into) < into.size()) {
    throw Error(fmt::format("{} became shorter while it was being read", name_));
  }
}

bool raise_descriptor_limit() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur == limit.rlim_max) {
    return false;
  }
  limit.rlim_cur = limit.rlim_max;
  return setrlimit(RLIMIT_NOFILE, &limit) == 0;
}

}  // namespace dtq
