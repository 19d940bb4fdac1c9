#include "compiler/source/preprocess.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <vector>

#include "compiler/source/limits.h"
#include "runtime/abi/error.h"

namespace dtq {
namespace {

using File = std::unique_ptr<std::FILE, decltype(&std::fclose)>;

// Files in memory, not pipes, so that neither side can block the other.
File memory_file(std::string_view content = "") {
  File file(fdopen(memfd_create("dtq-cpp", MFD_CLOEXEC), "w+"), std::fclose);
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
      std::fseek(file.get(), 0, SEEK_SET) != 0) {
    throw Error(fmt::format("cannot prepare the preprocessor's files: {}", std::strerror(errno)));
  }
  return file;
}

// Reads one byte past the limit on a script's size, so that the caller can tell it was passed.
std::string content_of(const File& file) {
  const int fd = fileno(file.get());
  std::string content(std::min<std::size_t>(lseek(fd, 0, SEEK_END), limits::script_bytes + 1), 0);
  content.resize(std::max<ssize_t>(pread(fd, content.data(), content.size(), 0), 0));
  return content;
}

std::vector<std::string> command_for(const std::string& name, const Options& options) {
  // Strict C99 leaves `linux` and `unix` undefined, and without __GNUC__ the system's headers keep
  // to plain C.
  std::vector<std::string> command = {options.preprocessor, "-std=c99",      "-U__GNUC__",
                                      "-D__SUNW_D=1",       "-D__SUNW_D_64", "-D__dtq=1"};
  // What some of them use all the same.
  command.insert(command.end(), {"-D__signed__=signed", "-D__inline__=inline", "-D__extension__=",
                                 "-D__attribute__(x)=", "-D__builtin_va_list=void *"});
  const std::filesystem::path folder = std::filesystem::path(name).parent_path();
  command.push_back("-iquote" + (folder.empty() ? "." : folder.string()));
  for (const std::string& macro : options.defines) {
    command.push_back("-D" + macro);
  }
  for (const std::string& macro : options.undefines) {
    command.push_back("-U" + macro);
  }
  for (const std::string& include_folder : options.include_folders) {
    command.push_back("-I" + include_folder);
  }
  return command;
}

bool run(std::vector<std::string> command, const File& in, const File& out, const File& messages) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) {
    argv.push_back(word.data());
  }
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(in.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(out.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(messages.get()), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw Error(fmt::format("cannot run the preprocessor `{}`: {}; install it or set -x cpppath",
                            command[0], std::strerror(error)));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

}  // namespace

Preprocessed preprocess(const std::string& name, std::string_view text, const Options& options) {
  std::string quoted = name;
  std::erase_if(quoted, [](char c) { return c == '"' || c == '\\' || c == '\n'; });
  const File in = memory_file(fmt::format("#line 1 \"{}\"\n{}\n", quoted, text));
  const File out = memory_file();
  const File messages = memory_file();
  if (!run(command_for(name, options), in, out, messages)) {
    throw Error(fmt::format("the preprocessor refused {}:\n{}", name, content_of(messages)));
  }
  return {content_of(out), content_of(messages)};
}

}  // namespace dtq
