// The programs and libraries of a process.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dtq::live::user {

struct ProcessFile {
  // As the process sees it, without symbolic links.
  std::string name;
  // As dtq can open it.
  std::string path;
};

// Those that it has mapped now.
std::vector<ProcessFile> mapped_files(std::int32_t pid);

// Those that a program will begin with: itself, or a script's interpreter, and then what its
// dynamic linker says that it needs.
std::vector<ProcessFile> expected_files(const std::string& program);

}  // namespace dtq::live::user
