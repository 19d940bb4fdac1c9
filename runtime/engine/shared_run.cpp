#include "runtime/engine/shared_run.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <numeric>
#include <span>

#include "runtime/abi/catalogue.h"
#include "runtime/base/clock.h"
#include "runtime/base/error.h"
#include "runtime/base/threads/job_count.h"
#include "runtime/engine/harvest.h"

namespace dtq {
namespace {

constexpr const char* state_is_full = "the script's state is full; raise -x statesize";

constexpr std::size_t batches_in_trial = 8;
constexpr std::size_t batches_at_once = 64;
// The source, which waits meanwhile, would not keep more busy.
constexpr std::size_t most_jobs = 16;
// Cheaper clauses gain less than it costs to move their rows to another core.
constexpr Time least_time_for_row = 40;
// With fewer, adding up would cost as much as handling the rows.
constexpr std::size_t least_rows_for_key = 4;
// Which events a full state drops depends on their order, so a script that may well fill it is not
// shared.
constexpr std::uint64_t least_state_size = std::uint64_t{256} << 20;

}  // namespace

SharedRun::SharedRun(Machine& chief, const Program& program)
    : chief_(chief),
      program_(program),
      jobs_(program.sharing == Sharing::none || program.options.state_size < least_state_size
                ? 1
                : std::min(job_count(program.options.jobs), most_jobs)) {}

void SharedRun::take(Batch& batch, bool is_urgent) {
  if (batch.size() == 0 && kept_ == 0) {
    return;
  }
  if (kept_ == batches_.size()) {
    batches_.emplace_back(program_.plan);
  }
  Batch& kept = batches_[kept_++];
  std::swap(kept, batch);
  batch.origin = kept.origin;
  batch.watermark = kept.watermark;
  // A batch that is not full may be followed by a long wait.
  if (is_urgent || !kept.is_full() || kept_ == (work_ ? batches_at_once : batches_in_trial)) {
    handle_kept();
  }
}

bool SharedRun::is_worth_sharing() {
  Hand hand(chief_, program_, chief_.catalogue());
  std::size_t rows = 0;
  Time best = std::numeric_limits<Time>::max();
  for (std::size_t i = 0; i < kept_ && batches_[i].is_full(); ++i) {
    Batch copy = batches_[i];
    for (Row& row : copy.rows()) {
      row.thread.execname = hand.strings.pin(chief_.strings()[row.thread.execname]);
    }
    // The very first turn mostly pays for memory that is new.
    for (int turns = i == 0 ? 2 : 1; turns > 0; --turns) {
      const Time start = read_clock(CLOCK_MONOTONIC);
      hand.machine.handle(copy, 0, copy.size());
      best = std::min(best, (read_clock(CLOCK_MONOTONIC) - start) / copy.size());
    }
    rows += copy.size();
  }
  return best >= least_time_for_row && hand.key_count() * least_rows_for_key <= rows;
}

void SharedRun::handle_kept() {
  if (!work_ && batches_[0].is_full() && is_worth_sharing()) {
    for (std::size_t i = 0; i < jobs_; ++i) {
      shifts_.push_back({std::make_unique<Hand>(chief_, program_, chief_.catalogue()), i, {}, {}});
    }
    work_.emplace(jobs_, [this](Shift* shift, std::size_t /*worker*/) { work(*shift); }, 1);
  }
  if (!work_) {
    jobs_ = 1;
    for (std::size_t i = 0; i < kept_; ++i) {
      chief_.handle(batches_[i], 0, batches_[i].size());
    }
    kept_ = 0;
    return;
  }
  for (Shift& shift : shifts_) {
    work_->vacant() = &shift;
    work_->submit();
  }
  std::multimap<std::pair<std::size_t, std::ptrdiff_t>, KeptFault> faults;
  for (; !work_->empty(); work_->pop()) {
    for (KeptFault& fault : std::exchange(work_->front()->faults, {})) {
      faults.emplace(fault.place, std::move(fault));
    }
  }
  for (const auto& [place, fault] : faults) {
    chief_.tell_of_fault(fault.site, fault.probe, fault.fault);
  }
  kept_ = 0;
  keep_to_budget();
}

// Each hand has the whole budget, and may have each key.
void SharedRun::keep_to_budget() {
  const auto used = [&] {
    return std::accumulate(shifts_.begin(), shifts_.end(), chief_.memory_used(),
                           [](std::size_t sum, const Shift& shift) {
                             return sum + shift.hand->machine.memory_used();
                           });
  };
  if (used() <= program_.options.state_size / 2) {
    return;
  }
  gather();
  if (program_.sharing == Sharing::by_batch) {
    jobs_ = 1;
  } else if (used() > program_.options.state_size) {
    throw Error(state_is_full);
  }
}

void SharedRun::gather() {
  for (const Shift& shift : shifts_) {
    std::vector<Harvest> harvests = shift.hand->reap();
    for (std::size_t i = 0; i < harvests.size(); ++i) {
      harvests[i].intern(chief_.strings());
      if (!harvests[i].add_to(chief_.aggregation(i))) {
        throw Error(state_is_full);
      }
    }
  }
}

// Each row is one hand's alone, which may thus change it.
void SharedRun::work(Shift& shift) {
  Machine& machine = shift.hand->machine;
  const bool is_by_batch = program_.sharing == Sharing::by_batch;
  for (std::size_t i = is_by_batch ? shift.index : 0; i < kept_; i += is_by_batch ? jobs_ : 1) {
    const std::span<Row> rows = batches_[i].rows();
    machine.divert_faults([&](const Row& row, std::size_t site, const Fault& fault) {
      const std::ptrdiff_t place =
          row.probe == error_probe ? shift.faults.back().place.second : &row - rows.data();
      shift.faults.push_back({{i, place}, row.probe, site, fault});
    });
    for (std::size_t first = 0, end = 0; first < rows.size(); first = ++end) {
      for (; end < rows.size() &&
             (is_by_batch ||
              rows[end].thread.slot % static_cast<std::uint32_t>(jobs_) == shift.index);
           ++end) {
        StringId& name = rows[end].thread.execname;
        shift.names.resize(std::max<std::size_t>(shift.names.size(), name + 1));
        StringId& own = shift.names[name];
        name = own != null_string ? own : own = shift.hand->strings.pin(chief_.strings()[name]);
      }
      if (end > first) {
        machine.handle(batches_[i], first, end);
      }
    }
    machine.reclaim();
  }
}

void SharedRun::finish() {
  if (kept_ > 0) {
    handle_kept();
  }
  gather();
  for (const Shift& shift : shifts_) {
    chief_.add_counts_of(shift.hand->machine);
  }
}

}  // namespace dtq
