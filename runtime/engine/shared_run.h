// Runs a script's clauses on several threads, for rows from any source.
//
// Batches are kept until there are enough, and all hands then work on them while the source waits.
// A hand takes whole batches, or all the rows of some of the trace's threads. Faults are told in
// the order of their rows, and aggregations are added up at the end, so the output is that of one
// thread. A trial on the first rows shows whether the clauses cost enough to be worth this.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/probe.h"
#include "runtime/abi/program.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/threads/ordered_work.h"
#include "runtime/base/word.h"
#include "runtime/engine/hand.h"
#include "runtime/engine/machine.h"
#include "runtime/engine/state/fault.h"

namespace dtq {

class SharedRun {
 public:
  // The chief has fired BEGIN.
  SharedRun(Machine& chief, const Program& program);

  // If not, all further rows are for the chief.
  bool is_on() const { return jobs_ > 1; }

  // Takes the batch's rows. If it `is_urgent`, all rows so far have then been handled.
  void take(Batch& batch, bool is_urgent);

  // After the last batch.
  void finish();

 private:
  struct KeptFault {
    // Of its batch and its row.
    std::pair<std::size_t, std::ptrdiff_t> place;
    ProbeId probe;
    std::size_t site;
    Fault fault;
  };
  struct Shift {
    std::unique_ptr<Hand> hand;
    std::size_t index = 0;
    // The hand's ids for the chief's names of threads.
    std::vector<StringId> names;
    std::vector<KeptFault> faults;
  };

  bool is_worth_sharing();
  void handle_kept();
  void work(Shift& shift);
  void keep_to_budget();
  void gather();

  Machine& chief_;
  const Program& program_;
  std::size_t jobs_;
  std::deque<Batch> batches_;
  std::size_t kept_ = 0;
  std::vector<Shift> shifts_;
  // Last, since its threads use the others.
  std::optional<OrderedWork<Shift*>> work_;
};

}  // namespace dtq
