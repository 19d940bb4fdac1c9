#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/symbols/elf_file.h"

namespace dtq::symbols {

// Functions by address, each under the best of its names.
class FunctionTable {
 public:
  struct Function {
    std::uint64_t address;
    std::uint32_t size;
    std::uint32_t name_offset;
    bool is_local;
    bool has_size;
  };

  void add(const ElfSymbol& symbol);
  // Comes between the last add() and the first find().
  void finish();

  // Null if the address is in no function.
  const Function* find(std::uint64_t address) const;
  std::string_view name_of(const Function& function) const {
    return names_.c_str() + function.name_offset;
  }

 private:
  std::vector<Function> functions_;
  // Each ends with a NUL.
  std::string names_;
};

// Stretches of code that are told of one at a time, by their start.
struct Extent {
  std::uint64_t size;
  std::string name;
};
using Extents = std::map<std::uint64_t, Extent>;

// Null if the address is in none.
const Extents::value_type* extent_at(const Extents& extents, std::uint64_t address);

}  // namespace dtq::symbols
