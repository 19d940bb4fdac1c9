#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/trace/formats/perfetto/sequence.h"

namespace dtq::perfetto {

// Names the frames of interned callstacks.
class Callstacks {
 public:
  // From a ModuleSymbols, which `traceconv symbolize` makes for adding to the end of a trace.
  void add_symbols(std::string_view module);

  // Throws Damage.
  const Stacks& find(std::uint64_t id, SequenceState& state) const;

 private:
  void add_frame(std::string_view frame, const SequenceState& state, Stacks& stacks) const;

  // By path and address: the functions there, with inlined ones first.
  std::map<std::pair<std::string, std::uint64_t>, std::vector<std::string>> symbols_;
};

}  // namespace dtq::perfetto
