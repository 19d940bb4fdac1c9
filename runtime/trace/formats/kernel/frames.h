// Stacks and symbols, as far as a trace names them itself.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/symbol.h"

namespace dtq::kernel {

// Adds a line to a stack. `function` may end in "+0x1c". Without one, the frame shows `offset`.
void append_frame(std::string& stack, std::string_view module, std::string_view function,
                  std::uint64_t offset);

// The names of the addresses at which samples were taken.
class SampledSymbols {
 public:
  void begin_batch() { of_batch_.clear(); }
  // In time order.
  void add(Time time, const ThreadIdentity& thread, AddressSpace space, std::uint64_t address,
           std::string_view frame);
  // Null if no sample hit the address.
  const Symbol* find(const Row& row, AddressSpace space, std::uint64_t address) const;

 private:
  // A pid, or 0 for the kernel, and an address.
  using Key = std::pair<std::int32_t, std::uint64_t>;

  struct Sample {
    Time time;
    Key key;
    Symbol symbol;
  };

  // perf may show an address as an offset in its file, and then it is not unique in a process. So
  // a sample's own probes get its own symbol.
  std::vector<Sample> of_batch_;
  boost::unordered_flat_map<Key, Symbol> latest_;
};

}  // namespace dtq::kernel
