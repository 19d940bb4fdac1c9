// A source turns one kind of trace into batches. Opening it adds its probes to the catalogue; the
// script is then compiled against that catalogue, and the source is started with the script's plan.
#pragma once

#include <string>
#include <string_view>

#include "runtime/abi/discovery.h"
#include "runtime/abi/event_feed.h"
#include "runtime/abi/string_pool.h"
#include "runtime/base/input/input.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq {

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

class Source : public Discovery, public EventFeed {
 public:
  // How to make a trace that holds what this one lacks, as a phrase: "record with `strace -ttt`".
  // `missing` is a provider ("sched"), a field ("cpu"), "timestamp", "walltimestamp" or "memory".
  // Empty if there is nothing useful to say.
  virtual std::string advice(std::string_view missing) const = 0;

  // Called once, before read(). The filter outlives the source's last read.
  virtual void start(ProbeFilter& filter) = 0;

  // A hint between reads: rows before this time are of no use, but for those of followed probes
  // and `thread_gone`.
  virtual void skip_until(Time /*time*/) {}
};

}  // namespace dtq
