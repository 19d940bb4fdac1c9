#include "compiler/script_text.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "compiler/source/limits.h"
#include "runtime/base/error.h"

namespace dtq {

ScriptText read_script(const std::string& path) {
  const std::unique_ptr<std::FILE, decltype(&std::fclose)> opened(
      path == "-" ? nullptr : std::fopen(path.c_str(), "rbe"), std::fclose);
  std::FILE* file = path == "-" ? stdin : opened.get();
  ScriptText script = {path == "-" ? "<stdin>" : path, ""};
  // Stops just past the limit, which compile() then reports.
  while (file != nullptr && std::feof(file) == 0 && std::ferror(file) == 0 &&
         script.text.size() <= limits::script_bytes) {
    std::array<char, 4096> chunk;
    script.text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file));
  }
  if (file == nullptr || std::ferror(file) != 0) {
    throw Error(fmt::format("cannot read the script {}: {}", path, std::strerror(errno)));
  }
  return script;
}

}  // namespace dtq
