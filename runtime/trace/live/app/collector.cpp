// A program that starts during the run joins the invitation by itself, and so do its children.
// Those that were there before have areas of their own, which are adopted.
#include "runtime/trace/live/app/collector.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/clock.h"
#include "runtime/base/error.h"
#include "runtime/trace/live/app/description.h"
#include "runtime/trace/live/perf/process_tree.h"

namespace dtq::live::app {
namespace {

constexpr Time search_period = 100'000'000;

std::uint32_t blocks_for(std::uint64_t buffer_size) {
  constexpr std::uint64_t fewest = 4;
  return buffer_size == 0 ? std::uint64_t{probe::usual_blocks}
                          : std::clamp<std::uint64_t>(buffer_size / probe::block_size, fewest,
                                                      probe::most_blocks);
}

}  // namespace

Collector::Collector(const Target& target, std::uint64_t buffer_size, bool tells_of_lives,
                     SiteList& sites, EventQueue& queue)
    : threads_(target, tells_of_lives, queue), run_{sites, threads_, queue} {
  for (const std::int32_t root : target.roots()) {
    if (target.command == nullptr) {
      require_reachable(root);
    }
    const auto user = static_cast<std::uint32_t>(TaskStatus(root).number("Uid", 1));
    const SharedArea& invitation =
        readers_.emplace_back(SharedArea::invite(user, blocks_for(buffer_size)), true, run_).area();
    ++invitations_;
    known_areas_.insert(invitation.id());
    // Only now that it has its rules may a program join.
    shared(invitation->root) = root;
    if (target.command != nullptr) {
      target.command->set_variable(AREA_VARIABLE, std::to_string(invitation.id()));
      return;
    }
  }
  for (const std::int32_t root : target.roots()) {
    adopt_areas_of_family(root);
    if (segments_of(root) == std::vector<int>() && !loaded_sites(root).empty()) {
      queue.report().add_notice(Notice::gap("no-probe-area", "{}", explain_lack_of_area(root)));
    }
  }
}

void Collector::adopt_areas_of_family(std::int32_t root) {
  const std::vector<AreaFacts> areas = list_areas();
  for (const std::int32_t pid : list_family(root)) {
    if (!threads_.is_traced(pid)) {
      continue;
    }
    for (const int id : segments_of(pid).value_or(std::vector<int>())) {
      const auto facts = std::ranges::find(areas, id, &AreaFacts::id);
      if (facts == areas.end() || !known_areas_.insert(id).second) {
        continue;
      }
      try {
        adopt(*facts, !facts->is_invitation && threads_.is_traced(facts->creator));
      } catch (const Error& error) {
        if (pid == root) {
          throw Error(fmt::format("process {}: {}", pid, error.what()));
        }
        tell_of_unread(pid, error.what());
      }
    }
  }
}

// A program cannot join if it runs as another user.
void Collector::adopt_uninvited() {
  std::set<int> ids;
  for (const AreaFacts& facts : list_areas()) {
    ids.insert(facts.id);
    if (known_areas_.contains(facts.id) || facts.is_invitation ||
        !threads_.is_traced(facts.creator)) {
      continue;
    }
    try {
      adopt(facts, true);
      tell_of_unread(facts.creator, "its probes were switched on only after it had started");
    } catch (const Error& error) {
      tell_of_unread(facts.creator, error.what());
    }
  }
  known_areas_ = std::move(ids);
}

void Collector::adopt(const AreaFacts& facts, bool is_all_traced) {
  if (std::optional<SharedArea> area = SharedArea::attach(facts.id)) {
    readers_.emplace_back(std::move(*area), is_all_traced, run_);
  }
}

void Collector::tell_of_unread(std::int32_t pid, std::string_view reason) {
  run_.queue.report().add_loss(Loss::events_lost, "app probes", fmt::format("process {}", pid),
                               reason, 0);
}

Time Collector::drain(bool is_last) {
  const Time now = read_clock(CLOCK_MONOTONIC);
  if (now < next_search_ || is_last) {
    return read_areas(now, is_last);
  }
  next_search_ = now + search_period;
  // One that nobody has any more is let go after one more read.
  std::set<int> finished;
  for (auto reader = std::next(readers_.begin(), invitations_); reader != readers_.end();
       ++reader) {
    if (!reader->area().is_in_use()) {
      finished.insert(reader->area().id());
    }
  }
  const Time complete_until = read_areas(now, false);
  std::erase_if(readers_,
                [&](const AreaReader& one) { return finished.contains(one.area().id()); });
  adopt_uninvited();
  return complete_until;
}

Time Collector::read_areas(Time now, bool is_last) {
  threads_.check(now, is_last || std::ranges::any_of(readers_, [](const AreaReader& reader) {
                        return shared(reader.area()->is_full) != 0;
                      }));
  Time complete_until = now;
  const std::size_t queued = run_.queue.block().size();
  for (AreaReader& reader : readers_) {
    complete_until = std::min(complete_until, reader.drain(now));
  }
  is_busy_ = run_.queue.block().size() != queued;
  threads_.forget_ended(read_clock(CLOCK_MONOTONIC));
  return complete_until;
}

bool Collector::has_writers() const {
  return std::ranges::any_of(readers_, [](const AreaReader& reader) {
    return reader.is_all_traced() && reader.area().is_in_use();
  });
}

Time Collector::earliest_kept() const {
  return std::ranges::min_element(readers_, {}, &AreaReader::earliest_kept)->earliest_kept();
}

}  // namespace dtq::live::app
