// A source turns one kind of trace into batches. Opening it adds its probes to the catalogue; the
// script is then compiled against that catalogue, and the source is started with the script's plan.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "runtime/abi/batch.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/discovery.h"
#include "runtime/abi/symbol.h"
#include "runtime/input/input.h"
#include "runtime/sources/probe_filter.h"
#include "runtime/sources/trace_report.h"
#include "runtime/strings/string_pool.h"

namespace dtq {

class Crew;
struct ReadOptions;

// What the sources of one run share. All of it outlives them.
struct SourceContext {
  Catalogue& catalogue;
  StringPool& strings;
  TraceReport& report;
  const StopRequest& stop;
  // Null if the user gave none.
  const ReadOptions* read_options = nullptr;
};

class Source : public Discovery {
 public:
  virtual const TraceInfo& info() const = 0;

  // How to make a trace that holds what this one lacks, as a phrase: "record with `strace -ttt`".
  // `missing` is a provider ("sched"), a field ("cpu"), "timestamp", "walltimestamp" or "memory".
  // Empty if there is nothing useful to say.
  virtual std::string advice(std::string_view missing) const = 0;

  // Called once, before read(). The filter outlives the source's last read.
  virtual void start(ProbeFilter& filter) = 0;

  // Adds the next rows to an empty batch and moves its origin and watermark. Returns when the
  // batch is full, and before waiting on a pipe if it has read any event since it was called, so
  // there may be no rows. False means that the trace has ended; that batch counts too.
  virtual bool read(Batch& batch) = 0;

  // A hint between reads: rows before this time are of no use, but for those of followed probes
  // and `thread_gone`.
  virtual void skip_until(Time /*time*/) {}

  // An offer, between reads: the crew runs the script's clauses on whichever thread has the rows.
  // It outlives the source. Only a wrapper that leaves the rows alone passes this on.
  virtual void employ(Crew& /*crew*/) {}

  // What an address meant to a thread at the time of a row of the latest batch.
  virtual Symbol find_symbol(const Row& /*row*/, AddressSpace /*space*/, std::uint64_t address) {
    return {.offset = address};
  }
};

}  // namespace dtq
