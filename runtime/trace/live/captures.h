// Works out what must be captured with an event, from what the script does at its probes.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "runtime/trace/live/captures.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/providers/router.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq::live {

// Where argN or a field is among an event's words: an `argument`, perhaps with an offset and loads.
// Nothing if the event does not have it.
using Locate = std::function<std::optional<EventValue>(EventValue::Base base, std::size_t index)>;

// argN is word N, for the first `count`.
Locate first_words(std::size_t count);

class Captures {
 public:
  Captures(const Catalogue& catalogue, const CapturePlan& plan)
      : catalogue_(&catalogue), plan_(&plan) {}

  const CapturePlan& plan() const { return *plan_; }

  // For an event that fires these probes. Nothing if the script has a use for none of them.
  Wish wish_for(std::span<const ProbeId> probes, const Locate& locate = first_words(0)) const;
  // The probe need not be in the catalogue.
  Wish wish_for(const Probe& probe, const Locate& locate) const;
  // For those of a provider's probes that the catalogue has.
  Wish wish_for(const char* provider, std::initializer_list<const char*> names) const;

 private:
  const Catalogue* catalogue_;
  const CapturePlan* plan_;
};

// Makes one wish serve another's needs too.
void merge(Wish& into, const Wish& more);

// What is needed of system calls and tasks, for syscall:::, proc::: and sched:::.
void request_calls(Router& router, const Captures& captures, Request& request);
void request_tasks(RowWriter& rows, const Captures& captures, Request& request);

}  // namespace dtq::live
