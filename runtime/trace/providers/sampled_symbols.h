// The names of the addresses at which samples were taken, in a trace that gives those names itself.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/symbol.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq {

class SampledSymbols {
 public:
  void begin_batch() { of_batch_.clear(); }

  // In time order.
  void add(const Event& sample, const Moment& moment);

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

}  // namespace dtq
