#include "runtime/sources/kernel/sample_routes.h"

#include <algorithm>

#include "runtime/providers/profile_provider.h"

namespace dtq::kernel {

std::optional<Word> measure_of(const EventStore::Stored& sample, std::string_view name) {
  const PayloadField* field = sample.kind->format.find(name);
  if (field == nullptr || field->is_text() || !LearnedFormat::has(sample.payload, *field)) {
    return std::nullopt;
  }
  return field->integer(sample.payload);
}

SampleRoutes::SampleRoutes(Catalogue& catalogue, const std::deque<Kind>& kinds,
                           const Signature& context)
    : faults_(catalogue, context) {
  int best_fitness = 1;
  for (const Kind& kind : kinds) {
    if (kind.role != Role::sample || kind.version == 0) {
      continue;
    }
    const std::string& name = kind.format.name;
    const int fitness = fitness_as_clock(name);
    if (fitness > best_fitness) {
      clocks_.clear();
      best_fitness = fitness;
    }
    // A hybrid CPU has a `cycles` for each kind of core.
    if (fitness == best_fitness) {
      clocks_.push_back(&kind);
    } else if (name == "page-faults" || name == "faults") {
      faults_kind_ = &kind;
      faults_.offer(FaultProvider::Kind::any);
    } else if (name == "major-faults") {
      major_faults_kind_ = &kind;
      faults_.offer(FaultProvider::Kind::major);
    }
  }
  if (!clocks_.empty()) {
    profile_.emplace(catalogue, clocks_.front()->rate, context);
  }
}

void SampleRoutes::start(ProbeFilter& filter) {
  if (profile_) {
    profile_->start(filter);
  }
  faults_.start(filter);
  kernel_pc_ = filter.plan().argument_column(0);
  user_pc_ = filter.plan().argument_column(1);
}

void SampleRoutes::set_program_counters(const EventStore::Stored& sample, Batch& batch) const {
  if (const std::optional<Word> pc = measure_of(sample, "ip")) {
    batch.set(sample.event.is_in_kernel ? kernel_pc_ : user_pc_, *pc);
  } else {
    batch.set_missing(kernel_pc_);
    batch.set_missing(user_pc_);
  }
}

void SampleRoutes::fire(const EventStore::Stored& sample, const Moment& moment,
                        Batch& batch) const {
  if (std::ranges::count(clocks_, sample.kind) != 0) {
    const std::size_t rows = batch.size();
    profile_->sampled(moment, 0, sample.event.is_in_kernel, batch);
    if (batch.size() > rows) {
      set_program_counters(sample, batch);
    }
  } else if (sample.kind == faults_kind_ || sample.kind == major_faults_kind_) {
    faults_.faulted(
        sample.kind == faults_kind_ ? FaultProvider::Kind::any : FaultProvider::Kind::major, moment,
        measure_of(sample, "addr"), batch, measure_of(sample, "period"));
  }
}

}  // namespace dtq::kernel
