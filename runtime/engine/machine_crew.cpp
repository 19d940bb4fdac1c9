#include "runtime/engine/machine_crew.h"

#include <algorithm>
#include <utility>

#include "runtime/base/threads/job_count.h"
#include "runtime/engine/harvest.h"

namespace dtq {
namespace {

// With more than this from one part, adding up would cost as much as handling the rows.
constexpr std::size_t most_keys = 2048;
constexpr std::size_t most_cells = 8192;
constexpr std::size_t most_string_bytes = std::size_t{32} << 20;

// Adds all or nothing.
bool hand_over(std::vector<Harvest>& harvests, Machine& chief) {
  for (std::size_t i = 0; i < harvests.size(); ++i) {
    harvests[i].intern(chief.strings());
    if (!harvests[i].make_room(chief.aggregation(i))) {
      return false;
    }
  }
  for (std::size_t i = 0; i < harvests.size(); ++i) {
    harvests[i].add_to(chief.aggregation(i));
  }
  return true;
}

}  // namespace

MachineCrew::MachineCrew(Machine& chief, const Program& program)
    : chief_(chief), program_(program), workers_(job_count(program.options.jobs)) {}

MachineCrew::~MachineCrew() {
  if (stop_) {
    stop_();
  }
}

void MachineCrew::enlist(const Catalogue& catalogue, std::function<void()> stop) {
  catalogue_ = &catalogue;
  stop_ = std::move(stop);
}

// What a hand would have told is told when the chief handles the same rows.
Crew::Handover MachineCrew::handle(Part& part, std::size_t worker) {
  // One that fails or throws is not put back, since it holds some of the part.
  std::unique_ptr<Worker> own = workers_.at(worker)
                                    ? std::move(workers_[worker])
                                    : std::make_unique<Worker>(chief_, program_, *catalogue_);
  part.begin(own->strings);
  const std::size_t string_limit = own->strings.memory_bytes() + most_string_bytes;
  for (bool has_more = true; has_more;) {
    own->batch.clear();
    has_more = part.read(own->batch);
    own->machine.handle(own->batch, 0, own->batch.size());
    if (own->key_count() > most_keys || own->strings.memory_bytes() > string_limit) {
      return {};
    }
  }
  if (!own->machine.doubts().empty()) {
    return {};
  }
  std::vector<Harvest> harvests = own->reap();
  workers_[worker] = std::move(own);
  const auto is_large = [](const Harvest& harvest) { return harvest.cell_count() > most_cells; };
  if (std::ranges::any_of(harvests, is_large)) {
    return {};
  }
  return [this, harvests = std::move(harvests)]() mutable { return hand_over(harvests, chief_); };
}

}  // namespace dtq
