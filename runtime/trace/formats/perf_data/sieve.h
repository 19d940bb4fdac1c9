// Decodes the bulk of a recording ahead of its turn, on any thread.
//
// Most samples of tracepoints are "plain": the script has no use for them, or they are system calls
// that need nothing from other events. The sieve finds the stretches of such samples in a block,
// counts them, and makes ready for the sorter those that are needed. Every other record, and so all
// damage, is left to the reader. A stretch depends only on its own bytes, so a wrong guess at where
// a block's records begin costs time and nothing else: the reader never comes to that offset.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/trace/formats/perf_data/siftings.h"

namespace dtq::perf {

class Sieve {
 public:
  // There is a mesh for each event. `order` is how much of the calls' order must be kept.
  Sieve(const EventTable& events, std::vector<Mesh> meshes, EventOrder order);
  Sieve(const Sieve&) = delete;
  Sieve& operator=(const Sieve&) = delete;

  // `block` lies at `offset` in the file, and is no larger than a TextBlock.
  void sift(std::string_view block, std::uint64_t offset, Siftings& into) const;

 private:
  class Pass;

  // A Mesh, as the loop needs it. With no fates, it lets nothing through.
  struct Stencil {
    std::uint64_t number_mask = 0;
    std::uint32_t number_at = 0;
    std::uint32_t first_number = 0;
    // Among `fates_`.
    std::uint32_t first_fate = 0;
    std::uint32_t fate_count = 0;
    // It holds the number, even where there is none.
    std::uint32_t least_payload = sizeof(Word);
    EventIndex side = no_event;
    std::uint16_t value_count = 0;
    const std::uint32_t* values_at = nullptr;
  };

  Stencil add_stencil(Mesh& mesh);

  EventOrder order_;
  std::vector<Mesh> meshes_;
  std::vector<Fate> fates_;
  // perf gives all tracepoints the same parts, so the first one's shape serves. Those of another
  // shape are not plain.
  TracepointShape shape_;
  // A sample's stencil is found by its id, less the first.
  EventTable::NearIds ids_;
  std::vector<Stencil> stencils_;
};

}  // namespace dtq::perf
