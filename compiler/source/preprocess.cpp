#include "compiler/source/preprocess.h"

#include <fmt/core.h>

#include <filesystem>
#include <vector>

#include "compiler/source/limits.h"
#include "runtime/base/error.h"
#include "runtime/base/subprocess.h"

namespace dtq {
namespace {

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

// Takes one byte past the limit on a script's size, so that the caller can tell it was passed.
SubprocessOutput run(const std::string& name, const std::string& input, const Options& options) {
  try {
    return capture_subprocess(command_for(name, options), input, limits::script_bytes + 1);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot run the preprocessor `{}`: {}; install it or set -x cpppath",
                            options.preprocessor, error.what()));
  }
}

}  // namespace

Preprocessed preprocess(const std::string& name, std::string_view text, const Options& options) {
  std::string quoted = name;
  std::erase_if(quoted, [](char c) { return c == '"' || c == '\\' || c == '\n'; });
  SubprocessOutput output = run(name, fmt::format("#line 1 \"{}\"\n{}\n", quoted, text), options);
  if (output.status != 0) {
    throw Error(fmt::format("the preprocessor refused {}:\n{}", name, output.err));
  }
  return {std::move(output.out), std::move(output.err)};
}

}  // namespace dtq
