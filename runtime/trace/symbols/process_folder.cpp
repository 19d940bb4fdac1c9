#include "runtime/trace/symbols/process_folder.h"

#include <filesystem>

namespace dtq::symbols {
namespace {

namespace fs = std::filesystem;

// A thread gives up its program when it ends. A link that is only closed to us has not gone.
bool has_ended(const fs::path& thread) {
  std::error_code error;
  return fs::read_symlink(thread / "exe", error).empty() &&
         error == std::errc::no_such_file_or_directory;
}

}  // namespace

std::string process_folder(std::int32_t pid) {
  std::string own = "/proc/" + std::to_string(pid);
  if (!has_ended(own)) {
    return own;
  }
  std::error_code error;
  for (fs::directory_iterator thread(own + "/task", error), end; !error && thread != end;
       thread.increment(error)) {
    if (!has_ended(thread->path())) {
      return "/proc" / thread->path().filename();  // task/TID lacks map_files
    }
  }
  return own;
}

}  // namespace dtq::symbols
