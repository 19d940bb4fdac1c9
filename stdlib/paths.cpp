#include <filesystem>

#include "runtime/engine/machine.h"
#include "stdlib/builtins.h"

namespace dtq {
namespace {

// "/" stays as it is.
std::string_view without_final_slashes(std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) {
    path.remove_suffix(1);
  }
  return path;
}

Word base_name(Machine& machine, Arguments arguments) {
  const std::string_view path = without_final_slashes(machine.text(arguments[0]));
  if (path.empty() || path == "/") {
    return machine.make_string(path.empty() ? "." : "/");
  }
  return machine.make_string(path.substr(path.rfind('/') + 1));
}

Word folder_name(Machine& machine, Arguments arguments) {
  const std::string_view path = without_final_slashes(machine.text(arguments[0]));
  const std::string_view folder = without_final_slashes(path.substr(0, path.rfind('/') + 1));
  return machine.make_string(folder.empty() ? "." : folder);
}

Word clean_path(Machine& machine, Arguments arguments) {
  const std::string path = std::filesystem::path(machine.text(arguments[0])).lexically_normal();
  return machine.make_string(without_final_slashes(path));
}

// The kernel's own encoding of a device, which is what its tracepoints carry.
constexpr int minor_bits = 20;

Word major_number(Machine& /*machine*/, Arguments arguments) {
  return arguments[0] >> minor_bits;
}

Word minor_number(Machine& /*machine*/, Arguments arguments) {
  return arguments[0] % (Word{1} << minor_bits);
}

}  // namespace

std::vector<Builtin> path_builtins() {
  constexpr Parameter path = typed("string", "path");
  constexpr Parameter device = typed("uint32_t", "device");
  return {
      {.name = "basename",
       .result = "string",
       .parameters = {path},
       .evaluate = base_name,
       .only_reads_text = true,
       .doc = "The last part of a path."},
      {.name = "dirname",
       .result = "string",
       .parameters = {path},
       .evaluate = folder_name,
       .only_reads_text = true,
       .doc = "A path without its last part."},
      {.name = "cleanpath",
       .result = "string",
       .parameters = {path},
       .evaluate = clean_path,
       .only_reads_text = true,
       .doc = "A path without needless `.`, `..` and slashes. It looks at no file."},
      {.name = "getmajor",
       .result = "uint32_t",
       .parameters = {device},
       .evaluate = major_number,
       .doc = "The major number of a device, as the kernel encodes it."},
      {.name = "getminor",
       .result = "uint32_t",
       .parameters = {device},
       .evaluate = minor_number,
       .doc = "The minor number of a device, as the kernel encodes it."},
  };
}

}  // namespace dtq
