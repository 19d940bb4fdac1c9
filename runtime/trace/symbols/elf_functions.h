// What it takes to put probes in a program or a library.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dtq::symbols {

struct ElfFunction {
  // Without a version such as "@@GLIBC_2.2.5".
  std::string name;
  std::string demangled_name;
  std::uint64_t file_offset = 0;
  std::uint64_t size = 0;
  // An IFUNC: the code here only chooses the function that is called.
  bool is_indirect = false;
};

// Each name of each function, in the order of their offsets, from the file's symbol tables and its
// separate debug file's. Throws Error if the file cannot be read as ELF.
std::vector<ElfFunction> list_functions(const std::string& path);

}  // namespace dtq::symbols
