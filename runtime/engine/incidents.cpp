#include "runtime/engine/incidents.h"

#include <fmt/core.h>

#include "runtime/base/output/real_text.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/base/spelling.h"

namespace dtq {

std::string Incidents::place(std::size_t site) const {
  const Site& where = program_.sites[site];
  return fmt::format("{}:{}:{}", where.file, where.line, where.column);
}

std::string Incidents::describe(const Fault& fault) const {
  const auto bits = static_cast<std::uint64_t>(fault.value);
  switch (fault.kind) {
    case FaultKind::bad_address:
      return bits == 0 ? "invalid address (0x0): a NULL pointer, or a string that is not set"
                       : fmt::format("invalid address ({:#x})", bits);
    case FaultKind::division_by_zero:
      return "divide-by-zero";
    case FaultKind::overflow:
      return "overflow: the result does not fit in 64 bits with a sign";
    case FaultKind::bad_cast:
      return fmt::format("{} does not fit in this integer type", real_text(real_of(fault.value)));
    case FaultKind::out_of_scratch:
      return fmt::format("out of scratch space for {}", counted(bits, "byte"));
    case FaultKind::bad_size:
      return fmt::format("invalid size ({})", fault.value);
    case FaultKind::bad_index:
      return fmt::format("index out of bounds ({})", fault.value);
    case FaultKind::missing_field:
      return fmt::format("the trace does not show `{}` for this event",
                         program_.plan.columns[bits].name);
    default:
      return "illegal operation";
  }
}

void Incidents::add_fault(std::size_t site, const ProbeName& probe, const Fault& fault) {
  if (fault.kind == FaultKind::overflow || fault.kind == FaultKind::bad_cast ||
      fault.kind == FaultKind::out_of_scratch) {
    overflows_.insert(site);
  }
  if (std::uint64_t& count = faults_[site]; count >= shown_per_site) {
    ++count;
    return;
  }
  add_failure(site, probe, describe(fault) + (fault.detail.empty() ? "" : ": ") + fault.detail);
}

void Incidents::add_failure(std::size_t site, const ProbeName& probe, std::string_view cause) {
  if (++faults_[site] <= shown_per_site) {
    const std::string text = fmt::format("{}: in {}: {}", place(site), probe.text(), cause);
    first_faults_.try_emplace(site, text);
    messenger_(Severity::error, text);
  }
}

void Incidents::add_doubt(std::string_view reason) {
  constexpr std::size_t most_reasons = 20;
  if (reasons_to_doubt_.size() < most_reasons && reasons_to_doubt_.emplace(reason).second) {
    messenger_(Severity::warning, visible(reason));
  }
}

std::string Incidents::describe_drops(std::size_t site, std::uint64_t count) const {
  return fmt::format("{}: {}, since the script's state is full; raise -x statesize from {}",
                     place(site), counted(count, "drop"), program_.options.state_size);
}

void Incidents::summarise() const {
  for (const auto& [site, count] : faults_) {
    if (count > shown_per_site) {
      messenger_(Severity::error,
                 fmt::format("{}: {} there in all", place(site), counted(count, "error")));
    }
  }
  for (const auto& [site, count] : drops_) {
    messenger_(Severity::warning, describe_drops(site, count));
  }
}

std::vector<Doubt> Incidents::doubts(bool has_trace) const {
  std::vector<Doubt> all;
  all.reserve(faults_.size() + drops_.size());
  for (const auto& [site, count] : faults_) {
    const std::string more = count > 1 ? fmt::format("; {} errors there in all", count) : "";
    all.push_back({Doubt::Kind::fault, first_faults_.at(site) + more,
                   has_trace && overflows_.contains(site)});
  }
  for (const auto& [site, count] : drops_) {
    all.push_back({Doubt::Kind::fault, describe_drops(site, count), true});
  }
  for (const std::string& reason : reasons_to_doubt_) {
    all.push_back({Doubt::Kind::damaged_input, reason});
  }
  return all;
}

}  // namespace dtq
