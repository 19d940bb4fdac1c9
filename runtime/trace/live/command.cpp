#include "runtime/trace/live/command.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "runtime/base/error.h"

namespace dtq::live {
namespace {

constexpr std::size_t most_variables = 64;

std::string find_program(const std::string& name) {
  std::vector<std::string> paths = {name};
  if (name.find('/') == std::string::npos) {
    const char* variable = std::getenv("PATH");
    std::istringstream folders(variable != nullptr ? variable : "/usr/local/bin:/usr/bin:/bin");
    paths.clear();
    for (std::string folder; std::getline(folders, folder, ':');) {
      paths.push_back((folder.empty() ? "." : folder) + '/' + name);
    }
  }
  std::string_view cause = "there is no such program";
  std::error_code ignored;
  for (const std::string& path : paths) {
    if (std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0) {
      return path;
    }
    cause = std::filesystem::exists(path, ignored) ? "it is not an executable file" : cause;
  }
  const bool is_here = paths[0] != name && std::filesystem::is_regular_file(name, ignored);
  throw Error(fmt::format("cannot run `{}`: {}{}", name, cause,
                          is_here ? fmt::format("; did you mean `./{}`?", name) : ""));
}

// dtq's handlers must not run in the process while it waits. Ignored signals stay ignored.
void restore_signals() {
  for (int signal = 1; signal < SIGRTMIN; ++signal) {
    struct sigaction action = {};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
      std::signal(signal, SIG_DFL);
    }
  }
}

// An unprivileged process may have a filter only if it gives up gaining privileges.
bool install(const sock_fprog& program) {
  // Otherwise the kernel may turn on a costly mitigation for the process.
  constexpr unsigned flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) == 0 ||
         (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
          syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) == 0);
}

// The room for it was reserved before the fork.
void put_variable(std::vector<char*>& environment, char* variable) {
  const std::string_view prefix(variable, std::strcspn(variable, "=") + 1);
  std::erase_if(environment, [&](std::string_view other) { return other.starts_with(prefix); });
  environment.push_back(variable);
}

}  // namespace

struct Command::Shared {
  // Written to memory, since a call would show in the trace.
  struct Failure {
    int error;
    bool is_in_filter;
  } failure;

  // "NAME=VALUE", each with its NUL.
  std::array<char, 64 << 10> variables;
  std::size_t variables_size;
  std::size_t variable_count;
  std::array<sock_filter, BPF_MAXINSNS> filter;
  unsigned short filter_length;
};

std::vector<std::string> split_command(std::string_view text) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    char next = text[i];
    if (quote == 0 && std::strchr(" \t\n", next) != nullptr) {
      is_in_word = false;
      continue;
    }
    if (quote == 0 && std::strchr("|&;<>", next) != nullptr) {
      throw Error(
          fmt::format("-c runs no shell, so `{}` would be a plain argument; quote it, or "
                      "write -c \"sh -c '...'\"",
                      next));
    }
    if (!std::exchange(is_in_word, true)) {
      words.emplace_back();
    }
    if (quote != 0 ? next == quote : next == '"' || next == '\'') {
      quote = quote != 0 ? '\0' : next;
      continue;
    }
    if (next == '\\' && i + 1 < text.size() &&
        (quote == 0 || (quote == '"' && std::strchr("$`\"\\", text[i + 1]) != nullptr))) {
      next = text[++i];
    }
    words.back() += next;
  }
  if (quote != 0 || words.empty()) {
    throw Error(quote != 0 ? fmt::format("the command of -c lacks a closing {}", quote)
                           : "the command of -c is empty");
  }
  return words;
}

std::string join_command(std::span<const std::string> words) {
  const auto is_plain = [](unsigned char next) {
    return std::isalnum(next) != 0 || std::strchr("%+,-./:=@_", next) != nullptr;
  };
  std::string line;
  for (const std::string& word : words) {
    const char* quote = !word.empty() && std::ranges::all_of(word, is_plain) ? "" : "'";
    line += line.empty() ? "" : " ";
    line += quote;
    for (const char next : word) {
      line += next == '\'' ? std::string_view(R"('\'')") : std::string_view(&next, 1);
    }
    line += quote;
  }
  return line;
}

Command::Command(std::string_view text, int output)
    : words_(split_command(text)), path_(find_program(words_[0])), shared_(map_shared<Shared>(-1)) {
  std::array<int, 2> ends = {};
  if (!shared_ || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail(fmt::format("start `{}`", path_));
  }
  gate_ = FileDescriptor(ends[0]);
  const FileDescriptor child_end(ends[1]);

  std::vector<char*> argv;
  argv.reserve(words_.size() + 1);
  for (const std::string& word : words_) {
    argv.push_back(const_cast<char*>(word.c_str()));
  }
  argv.push_back(nullptr);
  std::vector<char*> environment;
  for (char** variable = environ; variable != nullptr && *variable != nullptr; ++variable) {
    environment.push_back(*variable);
  }
  environment.reserve(environment.size() + most_variables + 1);
  pid_ = fork();
  if (pid_ < 0) {
    fail(fmt::format("start `{}`", path_));
  }
  if (pid_ == 0) {
    run_child(argv.data(), environment, child_end.get(), output);
  }
  handle_ = FileDescriptor(static_cast<int>(syscall(SYS_pidfd_open, pid_, 0)));
  // Its name is settled once it has answered.
  char ready = 0;
  while (read(gate_.get(), &ready, 1) < 0 && errno == EINTR) {
  }
}

// Another thread may have held a lock at the fork, so nothing here allocates.
void Command::run_child(char* const* argv, std::vector<char*>& environment, int gate,
                        int output) const {
  close(gate_.get());
  restore_signals();
  dup2(output, STDOUT_FILENO);
  // Its execve is the command's first event, and must not count as dtq's.
  prctl(PR_SET_NAME, path_.c_str() + path_.rfind('/') + 1);

  if (char go = 0; write(gate, "", 1) != 1 || read(gate, &go, 1) <= 0) {
    _exit(1);  // dtq has gone, or the script did not compile
  }
  for (std::size_t at = 0; at < shared_->variables_size;
       at += std::strlen(environment.back()) + 1) {
    put_variable(environment, &shared_->variables[at]);
  }
  environment.push_back(nullptr);
  if (shared_->filter_length > 0 && !install({shared_->filter_length, shared_->filter.data()})) {
    shared_->failure = {errno, true};
  } else {
    execve(path_.c_str(), argv, environment.data());
    shared_->failure = {errno, false};
  }
  _exit(127);
}

Command::~Command() {
  // A tracer may have reaped the process, and its pid may be another's by now.
  if (handle_) {
    syscall(SYS_pidfd_send_signal, handle_.get(), SIGKILL, nullptr, 0);
    siginfo_t ignored;
    waitid(P_PIDFD, handle_.get(), &ignored, WEXITED);
  }
}

void Command::set_variable(const std::string& name, const std::string& value) {
  const std::string variable = name + '=' + value + '\0';
  if (shared_->variable_count == most_variables ||
      variable.size() > shared_->variables.size() - shared_->variables_size) {
    throw Error(fmt::format("there is no room for {} in the command's environment", name));
  }
  shared_->variables_size +=
      variable.copy(&shared_->variables[shared_->variables_size], variable.size());
  ++shared_->variable_count;
}

void Command::set_filter(std::span<const sock_filter> filter) {
  std::ranges::copy(filter, shared_->filter.begin());
  shared_->filter_length = static_cast<unsigned short>(filter.size());
}

void Command::release() {
  send(gate_.get(), "", 1, MSG_NOSIGNAL);
}

void Command::check() const {
  if (shared_->failure.error == 0) {
    return;
  }
  std::string cause = std::strerror(shared_->failure.error);
  if (shared_->failure.is_in_filter) {
    cause = "its seccomp filter was refused: " + cause;
  } else if (shared_->failure.error == ENOEXEC) {
    cause = "it is no program, and has no `#!` line";
  } else if (shared_->failure.error == ENOENT) {
    cause = "its interpreter does not exist";
  }
  throw Error(fmt::format("cannot run `{}`: {}", path_, cause));
}

}  // namespace dtq::live
