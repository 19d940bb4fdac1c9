// Which line of which function an instruction came from, by a file's DWARF.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/trace/symbols/elf_file.h"

struct Dwarf;

namespace dtq::symbols {

// It holds no file open, and studies a compilation unit when an address first lies in it.
class SourceLines {
 public:
  struct Place {
    // Demangled. Empty for the function that the others were inlined in.
    std::string inlined_function;
    // "/src/log.cpp:41", or empty where the compiler gave the code no line.
    std::string location;
  };

  // `shared` holds what dwz has moved out of the file. Throws Error if libdw cannot be loaded.
  SourceLines(ElfFile file, std::optional<ElfFile> shared);
  ~SourceLines();

  bool is_empty() const;
  // The instruction's own place, and then that of each inlined call which led to it. There is at
  // least one. `address` is as the file is linked.
  std::vector<Place> places_at(std::uint64_t address);
  // The location of the first of those.
  std::string location_at(std::uint64_t address);

 private:
  class Unit;
  struct Range {
    std::uint64_t start;
    // Of the unit or the scope that has this code.
    std::size_t index;
    std::uint64_t end;

    auto operator<=>(const Range&) const = default;
  };

  void list_units();
  Unit* unit_at(std::uint64_t address);

  ElfFile file_;
  std::optional<ElfFile> shared_file_;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> shared_;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
  std::vector<Unit> units_;
  // In order, and disjoint.
  std::vector<Range> ranges_;
};

}  // namespace dtq::symbols
