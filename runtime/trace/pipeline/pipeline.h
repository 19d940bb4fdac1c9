// The one way from events to rows, for recorded and live input alike: order, threads, providers.
#pragma once

#include <algorithm>
#include <optional>

#include "runtime/abi/batch.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/order/sorter.h"
#include "runtime/trace/order/span_pairing.h"
#include "runtime/trace/order/stack_joiner.h"
#include "runtime/trace/providers/router.h"

namespace dtq {

class Pipeline {
 public:
  Pipeline(Contents& contents, const SourceContext& context);

  Router& router() { return router_; }
  const Router& router() const { return router_; }
  Sorter& sorter() { return sorter_; }

  void start(ProbeFilter& filter);
  // For EventBlock::clear().
  EventOrder order() const { return order_; }

  // Takes the next events of the trace.
  void add(EventBlock& block);
  // A pipe has used up its patience: lets go of the events that were here the last time that it
  // did.
  void hurry(bool is_silent);
  // No more will be added.
  void end();

  // Fires the events that are due, until the batch is full. None fires before `earliest`.
  template <typename Fire>
  void release(Batch& batch, Time earliest, Fire fire) {
    begin_batch(batch);
    const Time mask = contents_->info.has_timestamps ? ~Time{0} : 0;
    sorter_.release([&](Stretch& stretch) {
      if (mask == 0 || earliest != 0 || !router_.fire_bare_calls(stretch)) {
        const Event event = stretch.take();
        fire(event, std::max(event.header.time & mask, earliest));
      }
      return !batch.is_full();
    });
    end_batch(batch, mask);
  }

 private:
  void sort(EventBlock& block);
  void begin_batch(Batch& batch);
  void end_batch(Batch& batch, Time mask);

  Contents* contents_;
  TraceReport* report_;
  Router router_;
  Sorter sorter_;
  std::optional<StackJoiner> stacks_;
  std::optional<SpanPairing> spans_;
  // A record without a name has the last in the file, whether or not the script needs them sorted.
  std::optional<NamedThreads> names_;
  EventOrder order_ = EventOrder::serial;
  bool needs_order_;
  EventKey latest_at_hurry_ = 0;
};

}  // namespace dtq
