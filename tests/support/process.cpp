#include "tests/support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "tests/support/files.h"

namespace dtq::test {
namespace {

struct Pipe {
  Pipe() {
    std::array<int, 2> ends = {};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw std::runtime_error("cannot create a pipe");
    }
    reader = FileDescriptor(ends[0]);
    writer = FileDescriptor(ends[1]);
  }

  FileDescriptor reader;
  FileDescriptor writer;
};

void read_into(std::string& text, FileDescriptor& from) {
  std::array<char, 4096> chunk = {};
  const ssize_t count = read(from.get(), chunk.data(), chunk.size());
  if (count > 0) {
    text.append(chunk.data(), count);
  } else {
    from = FileDescriptor();
  }
}

}  // namespace

Process::Process(const std::string& command, const std::filesystem::path& folder) {
  Pipe in;
  Pipe out;
  Pipe err;
  const std::string script = "export PATH='" + built_path("emulated:") + built_path("") +
                             "':\"$PATH\" TZ=UTC LC_ALL=C; " + command;
  pid_ = fork();
  if (pid_ == 0) {
    setpgid(0, 0);
    dup2(in.reader.get(), STDIN_FILENO);
    dup2(out.writer.get(), STDOUT_FILENO);
    dup2(err.writer.get(), STDERR_FILENO);
    if (chdir(folder.c_str()) == 0) {
      execlp("bash", "bash", "-c", script.c_str(), nullptr);
    }
    _exit(127);
  }
  in_ = std::move(in.writer);
  out_ = std::move(out.reader);
  err_ = std::move(err.reader);
}

Process::~Process() {
  if (pid_ > 0) {
    kill(-pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
}

void Process::write(std::string_view text) const {
  if (std::cmp_not_equal(::write(in_.get(), text.data(), text.size()), text.size())) {
    throw std::runtime_error("the command does not take its input");
  }
}

void Process::signal(int number) const {
  kill(pid_, number);
}

bool Process::read_some() {
  if (!out_ && !err_) {
    return false;
  }
  std::array<pollfd, 2> streams = {{{out_.get(), POLLIN, 0}, {err_.get(), POLLIN, 0}}};
  if (poll(streams.data(), streams.size(), 60'000) == 0) {
    throw std::runtime_error("the command hangs, after printing: " + outcome_.out + outcome_.err);
  }
  if (streams[0].revents != 0) {
    read_into(outcome_.out, out_);
  }
  if (streams[1].revents != 0) {
    read_into(outcome_.err, err_);
  }
  return true;
}

void Process::wait_for_output(std::string_view text) {
  while (outcome_.out.find(text) == std::string::npos) {
    if (!read_some()) {
      throw std::runtime_error("the command ended after printing: " + outcome_.out + outcome_.err);
    }
  }
}

Outcome Process::wait() {
  while (read_some()) {
  }
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  outcome_.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return outcome_;
}

Outcome Process::finish() {
  in_ = FileDescriptor();
  return wait();
}

Outcome run(const std::string& command, const std::filesystem::path& folder) {
  return Process(command, folder).finish();
}

bool is_updating() {
  return std::getenv("DTQ_UPDATE") != nullptr;
}

}  // namespace dtq::test
