#include "runtime/base/output/output_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "runtime/base/error.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/base/output/whole_file.h"

namespace dtq {
namespace {

[[noreturn]] void fail_to_write(const std::string& name) {
  throw Error(fmt::format("cannot write to {}: {}", name, std::strerror(errno)));
}

FileDescriptor open_for_writing(const std::string& path, int flags) {
  FileDescriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666));
  if (!file) {
    fail_to_write(path);
  }
  return file;
}

}  // namespace

OutputFile::OutputFile(std::string path) : original_name_(std::move(path)) {
  if (original_name_.empty()) {
    original_name_ = "standard output";
    original_ = FileDescriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  } else {
    original_ = open_for_writing(original_name_, O_APPEND);
  }
  inspect();
}

OutputFile::OutputFile(FileDescriptor file, std::string name)
    : original_name_(std::move(name)), original_(std::move(file)) {
  inspect();
}

OutputFile::OutputFile(std::function<void(std::string_view)> receiver)
    : listener_(std::move(receiver)), has_file_(false) {}

OutputFile OutputFile::replacing(const std::string& path) {
  struct stat old = {};
  if (path.empty() || is_stream(path) || stat(path.c_str(), &old) != 0 || old.st_size == 0) {
    return OutputFile(path);
  }
  require_writable(path);
  const auto draft = std::make_shared<Draft>(path, S_IRUSR | S_IWUSR);
  OutputFile file(draft->duplicate(), path);
  fchmod(file.descriptor(), old.st_mode & ACCESSPERMS);
  file.draft_ = draft;
  return file;
}

void OutputFile::commit() {
  flush();
  if (const std::shared_ptr<Draft> draft = std::move(draft_)) {
    draft->commit();
  }
}

std::optional<std::string> OutputFile::set_aside() {
  flush();
  if (!draft_) {
    return std::nullopt;
  }
  draft_->keep();
  return draft_->whereabouts();
}

void OutputFile::inspect() {
  is_terminal_ = isatty(descriptor()) == 1;
}

void OutputFile::mark_if_literal(std::size_t begin, std::string_view value) {
  if (is_terminal_ && std::ranges::find(literals_, value) != literals_.end()) {
    mark_as_own(begin);
  }
}

void OutputFile::escape() {
  const std::string raw = std::exchange(text_, {});
  const std::string_view view = raw;
  std::size_t done = 0;
  for (const auto& [begin, end] : std::exchange(own_ranges_, {})) {
    append_visible(text_, view.substr(done, begin - done), Layout::kept);
    text_ += view.substr(begin, end - begin);
    done = end;
  }
  append_visible(text_, view.substr(done), Layout::kept);
}

void OutputFile::flush() {
  was_within_line_ = is_within_line();
  if (is_terminal_) {
    escape();
  }
  if (listener_ && !text_.empty()) {
    listener_(text_);
  }
  for (std::size_t done = 0; done < text_.size() && (has_file_ || redirected_);) {
    const ssize_t count = write(descriptor(), text_.data() + done, text_.size() - done);
    if (count >= 0) {
      done += static_cast<std::size_t>(count);
    } else if (errno == EAGAIN) {
      pollfd room = {descriptor(), POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      text_.clear();
      if (errno == EPIPE) {
        throw OutputClosed();
      }
      fail_to_write(redirected_ ? redirected_name_ : original_name_);
    }
  }
  text_.clear();
}

void OutputFile::redirect(const std::string& path) {
  flush();
  refuse_to_overwrite(inputs_, path);
  redirected_ = path.empty() ? FileDescriptor() : open_for_writing(path, O_TRUNC);
  redirected_name_ = path;
  inspect();
}

void OutputFile::truncate() {
  flush();
  if (ftruncate(descriptor(), 0) == 0) {
    lseek(descriptor(), 0, SEEK_SET);
  }
}

}  // namespace dtq
