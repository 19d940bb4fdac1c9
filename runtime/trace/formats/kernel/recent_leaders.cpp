#include "runtime/trace/formats/kernel/recent_leaders.h"

#include <optional>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/records/value.h"

namespace dtq::kernel {
namespace {

constexpr std::size_t shortest_leader = 10;
constexpr std::size_t longest_leader = 128;
// Those of earlier seconds are of no more use.
constexpr std::size_t most_leaders = 4096;

// A line, cut around the decimals of what looks like a time.
struct Cut {
  std::string_view leader;
  Time fraction;
  std::size_t end;
};

template <std::size_t Decimals>
[[gnu::always_inline]] inline std::optional<Cut> cut_before(std::string_view line,
                                                            std::size_t colon) {
  const std::string_view leader(line.data(), colon - Decimals);
  const std::optional<Time> fraction =
      leader.back() == '.' ? records::parse_decimals({leader.end(), Decimals}) : std::nullopt;
  return fraction ? std::optional(Cut{leader, *fraction, colon + 1}) : std::nullopt;
}

// Both the kernel and perf print microseconds or nanoseconds.
[[gnu::always_inline]] inline std::optional<Cut> cut_at(std::string_view line, std::size_t colon) {
  if (colon < shortest_leader || colon >= line.size() || line[colon] != ':' ||
      (colon + 1 < line.size() && line[colon + 1] != ' ')) {
    return std::nullopt;
  }
  const std::optional<Cut> parts = cut_before<6>(line, colon);
  return parts ? parts : cut_before<9>(line, colon);
}

std::optional<Cut> cut_at_first_time(std::string_view line) {
  std::optional<Cut> parts;
  for (std::size_t colon = line.find(':'); !parts && colon < longest_leader;
       colon = line.find(':', colon + 1)) {
    parts = cut_at(line, colon);
  }
  return parts;
}

}  // namespace

bool RecentLeaders::recall(std::string_view& line, Occurrence& event) {
  std::optional<Cut> parts = cut_at(line, colon_);
  if (!parts) [[unlikely]] {
    parts = cut_at_first_time(line);
    colon_ = parts ? parts->end - 1 : colon_;
  }
  const auto found = parts ? leaders_.find(parts->leader) : leaders_.end();
  if (!parts || found == leaders_.end()) {
    return false;
  }
  const Leader& leader = found->second;
  event.time = leader.time + parts->fraction;
  event.set_task(leader.task);
  event.cpu = leader.cpu;
  event.flags = leader.flags;
  event.task_name = {line.data() + leader.name_start, leader.name_size};
  line.remove_prefix(parts->end);
  return true;
}

void RecentLeaders::remember(std::string_view line, std::string_view rest,
                             const Occurrence& event) {
  const std::optional<Cut> parts = cut_at(line, line.size() - rest.size() - 1);
  if (!parts || parts->end > longest_leader) {
    return;
  }
  if (leaders_.size() == most_leaders) {
    leaders_.clear();
  }
  const std::string_view name = event.task_name;
  leaders_.emplace(parts->leader,
                   Leader{event.time - parts->fraction, event.task(), event.cpu, event.flags,
                          static_cast<std::uint8_t>(name.empty() ? 0 : name.data() - line.data()),
                          static_cast<std::uint8_t>(name.size())});
}

}  // namespace dtq::kernel
