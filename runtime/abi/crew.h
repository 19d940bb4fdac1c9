// Runs a script's clauses on the threads that decode its rows, where the plan allows any order.
#pragma once

#include <cstddef>
#include <functional>

#include "runtime/abi/batch.h"
#include "runtime/abi/string_pool.h"

namespace dtq {

// A source hands it parts of the trace, and then has it add up the results in the trace's order. A
// part that meets with anything but aggregating, such as a fault, has no result: the source gives
// its rows to the engine after all. So the answer and the messages are those of one thread.
//
// Which parts a source offers must not depend on the number of threads.
class Crew {
 public:
  // Some rows of the trace. These are called on one thread, in this order.
  class Part {
   public:
    virtual ~Part() = default;
    // The names of the rows' threads go into that pool.
    virtual void begin(StringPool& strings) = 0;
    // Adds rows to an empty batch. False after the last.
    virtual bool read(Batch& batch) = 0;
  };

  // Adds a part's result to the script's aggregations, on the engine's thread. If it gives false,
  // the part's rows must be handled again, and so must those of all later parts.
  using Handover = std::function<bool()>;

  virtual ~Crew() = default;

  // For the source that takes the offer. Its catalogue must not grow while a part is being handled.
  // The run ends before the source is destroyed: `stop` is then called, and must see to it that no
  // thread is in handle() or will be.
  virtual void enlist(const Catalogue& catalogue, std::function<void()> stop) = 0;

  // On any thread, but for each `worker` on one at a time. That is less than job_count(). Gives an
  // empty function if there is no result.
  virtual Handover handle(Part& part, std::size_t worker) = 0;
};

}  // namespace dtq
