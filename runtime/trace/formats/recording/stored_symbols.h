// The `symbols` section: what addresses of code meant, so that no binary is needed to name them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/symbol.h"

namespace dtq::recording {

struct CodeAddress {
  // 0 for the kernel.
  std::int32_t pid;
  AddressSpace space;
  std::uint64_t address;

  auto operator<=>(const CodeAddress&) const = default;
};

struct SymbolEntry {
  CodeAddress place;
  // It holds from then until the next entry for the same place.
  Time time;
  Symbol symbol;
};

CodeAddress code_address(const Row& row, AddressSpace space, std::uint64_t address);

std::string encode(const std::vector<SymbolEntry>& entries);

class StoredSymbols {
 public:
  // Takes in a section. Throws Malformed.
  void add(std::string_view head);
  // Null if the recording has no name for it.
  const Symbol* find(const CodeAddress& place, Time time) const;

 private:
  std::map<CodeAddress, std::map<Time, Symbol>> symbols_;
};

}  // namespace dtq::recording
