#include "runtime/base/subprocess.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "runtime/base/error.h"

namespace dtq {
namespace {

using File = std::unique_ptr<std::FILE, decltype(&std::fclose)>;

// Files in memory, not pipes, so that neither side can block the other.
File memory_file(std::string_view content = "") {
  File file(fdopen(memfd_create("dtq", MFD_CLOEXEC), "w+"), std::fclose);
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
      std::fseek(file.get(), 0, SEEK_SET) != 0) {
    throw Error(std::strerror(errno));
  }
  return file;
}

std::string content_of(const File& file, std::size_t most) {
  const int fd = fileno(file.get());
  std::string content(std::min<std::size_t>(lseek(fd, 0, SEEK_END), most), 0);
  content.resize(std::max<ssize_t>(pread(fd, content.data(), content.size(), 0), 0));
  return content;
}

}  // namespace

int run_subprocess(std::vector<std::string> command, const Streams& streams) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) {
    argv.push_back(word.data());
  }
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, streams.in, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.err, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw Error(std::strerror(error));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

SubprocessOutput capture_subprocess(std::vector<std::string> command, std::string_view input,
                                    std::size_t most) {
  const File in = memory_file(input);
  const File out = memory_file();
  const File err = memory_file();
  const int status =
      run_subprocess(std::move(command), {fileno(in.get()), fileno(out.get()), fileno(err.get())});
  return {status, content_of(out, most), content_of(err, most)};
}

}  // namespace dtq
