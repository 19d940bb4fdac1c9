// Where back ends put events, in any order. It belongs to the thread that reads the source.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/base/word.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::live {

class EventQueue {
 public:
  static constexpr const char* input_name = "live tracing";
  static constexpr std::string_view late_cause = "the kernel handed them over after later ones";

  explicit EventQueue(TraceReport& report) : report_(&report) {}

  // Events of equal time keep the order in which they were added.
  void add(const Event& event) { block_.add(event); }
  void add(const EventHeader& header, std::span<const Word> words,
           std::span<const Part> parts = {}) {
    block_.add(header, words);
    for (const Part& part : parts) {
      block_.add_part(part);
    }
  }

  // They go to the event that was added last.
  void add_parts_of(const Event& other) {
    other.for_each_part([&](const Part& part) { block_.add_part(part); });
  }

  // `cause` names the cure too, if there is one.
  void report_lost(std::uint64_t count, std::string_view cause) {
    report_->add_loss(Loss::events_lost, input_name, "", cause, count);
  }
  TraceReport& report() { return *report_; }

  // What has been added. Whoever takes it clears it.
  EventBlock& block() { return block_; }

 private:
  TraceReport* report_;
  EventBlock block_;
};

}  // namespace dtq::live
