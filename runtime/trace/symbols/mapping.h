#pragma once

#include <cstdint>
#include <string>

namespace dtq::symbols {

// Code in an address space.
struct Mapping {
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  // Of `start` in the file.
  std::uint64_t offset = 0;
  // As the kernel gives it: "/usr/bin/dd", "/tmp/a.out (deleted)", "[vdso]", "//anon" or "".
  std::string path = {};
  // In hexadecimal. Empty or 0 where not known.
  std::string build_id = {};
  std::uint64_t inode = 0;
};

}  // namespace dtq::symbols
