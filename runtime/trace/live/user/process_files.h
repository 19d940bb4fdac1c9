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
  // As its mapping has it, if it is mapped.
  std::uint64_t inode = 0;
};

// Those that it has mapped now.
std::vector<ProcessFile> mapped_files(std::int32_t pid);

// The kernel takes a semaphore to be in the first writable mapping of its place in the file. With
// lld's layout, and until the file has been relocated, that is the end of the RELRO segment. Gives
// the true address then, and otherwise 0.
std::uint64_t find_mistaken_semaphore(std::int32_t pid, const std::string& name,
                                      std::uint64_t offset);

// Those that a program will begin with: itself, or a script's interpreter, and then what its
// dynamic linker says that it needs.
std::vector<ProcessFile> expected_files(const std::string& program);

}  // namespace dtq::live::user
