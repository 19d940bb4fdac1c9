#include "runtime/trace/model/trace_report.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace dtq {

void TraceReport::add_loss(Loss kind, std::string_view input, std::string_view place,
                           std::string_view cause, std::uint64_t count) {
  for (Entry& entry : losses_) {
    if (entry.kind == kind && entry.input == input && entry.cause == cause) {
      entry.count += count;
      return;
    }
  }
  losses_.push_back({kind, std::string(input), std::string(cause), std::string(place), count});
}

void TraceReport::add_notice(Notice notice) {
  if (std::ranges::find(notices_, notice) == notices_.end()) {
    notices_.push_back(std::move(notice));
  }
}

bool TraceReport::knows_all_of(const TraceReport& other) const {
  TraceReport both = *this;
  both.absorb(other);
  return both.losses_.size() == losses_.size() && both.notices_.size() == notices_.size();
}

void TraceReport::absorb(const TraceReport& other) {
  for (const Entry& loss : other.losses_) {
    add_loss(loss.kind, loss.input, loss.first_place, loss.cause, loss.count);
  }
  for (const Notice& notice : other.notices_) {
    add_notice(notice);
  }
}

std::uint64_t TraceReport::total(Loss kind) const {
  std::uint64_t sum = 0;
  for (const Entry& entry : losses_) {
    sum += entry.kind == kind ? entry.count : 0;
  }
  return sum;
}

std::string describe(const TraceReport::Entry& loss) {
  const bool counts_events =
      loss.kind == Loss::events_lost || loss.kind == Loss::events_out_of_order;
  const char* outcome = "skipped";
  if (counts_events) {
    outcome = loss.kind == Loss::events_lost ? "lost" : "fired late";
  }
  return fmt::format("{}: {}{}{}; {} {}{} {}", loss.input, loss.first_place,
                     loss.first_place.empty() ? "" : ": ", loss.cause,
                     loss.count == 0 ? "an unknown number of" : std::to_string(loss.count),
                     counts_events ? "event" : "record", loss.count == 1 ? "" : "s", outcome);
}

}  // namespace dtq
