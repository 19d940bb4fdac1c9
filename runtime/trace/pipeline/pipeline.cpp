#include "runtime/trace/pipeline/pipeline.h"

#include <cstddef>
#include <cstdint>
#include <utility>

#include "runtime/trace/model/read_options.h"

namespace dtq {
namespace {

Sorter::Limits limits_for(const Contents& contents, const SourceContext& context) {
  // More than this makes a sort no faster, since fresh pages cost as much as the file does.
  constexpr std::size_t usual_memory = std::size_t{16} << 20;
  const std::optional<std::size_t> memory = or_defaults(context.read_options).sort_memory;
  if (contents.arrival == Arrival::nearly_sorted) {
    const std::size_t window = std::min(memory.value_or(contents.window), contents.window);
    // The wide window of a pipe waits mostly on disk.
    return {window, std::clamp(2 * window, std::size_t{4} << 20, std::size_t{32} << 20)};
  }
  return contents.arrival == Arrival::promised
             ? Sorter::Limits{.window = contents.window}
             : Sorter::Limits{.memory = memory.value_or(usual_memory)};
}

}  // namespace

Pipeline::Pipeline(Contents& contents, const SourceContext& context)
    : contents_(&contents),
      report_(&context.report),
      router_(contents, context),
      sorter_(limits_for(contents, context)),
      needs_order_(contents.arrival != Arrival::as_read) {
  if (contents.has_loose_stacks) {
    stacks_.emplace();
  }
  if (contents.has_unpaired_spans) {
    spans_.emplace(limits_for(contents, context));
  }
}

void Pipeline::start(ProbeFilter& filter) {
  router_.start(filter);
  const CapturePlan& plan = filter.plan();
  // The trace's start is known only at its end, and a script that reads the time may ask for it.
  needs_order_ &=
      !contents_->has_named_threads || plan.order != EventOrder::any || plan.reads_timestamp;
  if (contents_->has_named_threads && needs_order_ && plan.reads_execname) {
    names_.emplace(router_.rows().source().strings,
                   CapturePlan{.reads_execname = true, .order = EventOrder::any});
  }
  order_ = contents_->arrival == Arrival::promised ? plan.order : EventOrder::serial;
}

void Pipeline::add(EventBlock& block) {
  if (stacks_) {
    stacks_->pass(block);
  }
  sort(block);
}

void Pipeline::sort(EventBlock& block) {
  router_.survey(block);
  if (names_) {
    names_->complete_names(block);
  }
  if (spans_) {
    spans_->divert(block);
  }
  // A reader may have found at its start that the script needs no other order.
  if (!needs_order_ || contents_->arrival == Arrival::as_read) {
    sorter_.add_as_read(block);
  } else if (const std::uint64_t late = sorter_.add(block); late > 0) {
    report_->add_loss(Loss::events_out_of_order, contents_->name, "", contents_->late_cause, late);
  }
}

void Pipeline::hurry(bool is_silent) {
  // While a pipe is busy, its last few events wait for a stack that may follow.
  constexpr std::size_t unsettled = 16;
  if (EventBlock block; stacks_) {
    stacks_->pass(block, is_silent ? 0 : unsettled);
    sort(block);
  }
  if (contents_->arrival != Arrival::promised) {
    const EventKey earlier = std::exchange(latest_at_hurry_, sorter_.latest());
    sorter_.complete_until(is_silent ? latest_at_hurry_ : earlier);
  }
}

void Pipeline::end() {
  hurry(true);
  if (spans_) {
    spans_->finish(sorter_);
  }
  sorter_.complete_until(Sorter::last_key);
}

void Pipeline::begin_batch(Batch& batch) {
  // One batch of merged traces can hold rows from several of ours.
  const Time kept = contents_->info.is_live ? 0 : Time{10} * 1'000'000'000;
  router_.begin_batch(batch, sorter_.watermark() - std::min(sorter_.watermark(), kept));
}

void Pipeline::end_batch(Batch& batch, Time mask) {
  router_.pass_time(sorter_.watermark());
  batch.watermark = std::max(batch.watermark, sorter_.watermark() & mask);
  if (!batch.origin && batch.size() > 0 && batch.rows()[0].time == 0) {
    batch.origin = 0;
  } else if (!batch.origin && sorter_.origin()) {
    batch.origin = *sorter_.origin() & mask;
  }
}

}  // namespace dtq
