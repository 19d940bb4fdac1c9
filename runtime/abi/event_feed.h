// What the engine needs of a trace.
#pragma once

#include <cstdint>

#include "runtime/abi/batch.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/symbol.h"

namespace dtq {

class Crew;

class EventFeed {
 public:
  virtual ~EventFeed() = default;

  virtual const TraceInfo& info() const = 0;

  // Adds the next rows to an empty batch and moves its origin and watermark. Returns when the
  // batch is full, and before waiting on a pipe if it has read any event since it was called, so
  // there may be no rows. False means that the trace has ended; that batch counts too.
  virtual bool read(Batch& batch) = 0;

  // An offer, between reads: the crew runs the script's clauses on whichever thread has the rows.
  // It outlives the feed. Only a wrapper that leaves the rows alone passes this on.
  virtual void employ(Crew& /*crew*/) {}

  // What an address meant to a thread at the time of a row of the latest batch.
  virtual Symbol find_symbol(const Row& /*row*/, AddressSpace /*space*/, std::uint64_t address) {
    return {.offset = address};
  }
};

}  // namespace dtq
