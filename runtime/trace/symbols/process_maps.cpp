#include "runtime/trace/symbols/process_maps.h"

#include <filesystem>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/symbols/text_file.h"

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

// A line reads "7f12a000-7f12b000 r-xp 00026000 fe:01 1234   /usr/lib/libc.so.6".
std::vector<Mapping> parse_process_maps(std::string_view text) {
  std::vector<Mapping> mappings;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = take_until(rest, "\n");
    std::string_view range = take_word(line);
    if (!contains(take_word(line), "x")) {
      continue;
    }
    const auto start = parse_as<std::uint64_t>(take_until(range, "-"), 16);
    const auto end = parse_as<std::uint64_t>(range, 16);
    const auto offset = parse_as<std::uint64_t>(take_word(line), 16);
    take_word(line);
    const auto inode = parse_as<std::uint64_t>(take_word(line));
    take_while(line, is_blank);
    if (start && end && offset && inode) {
      mappings.push_back({*start, *end - *start, *offset, std::string(line), "", *inode});
    }
  }
  return mappings;
}

std::vector<Mapping> read_process_maps(std::int32_t pid) {
  return parse_process_maps(read_text_file(process_folder(pid) + "/maps"));
}

}  // namespace dtq::symbols
