#include "runtime/trace/formats/kernel/sample_routes.h"

#include <algorithm>

#include "runtime/trace/providers/profile_provider.h"

namespace dtq::kernel {
namespace {

bool samples_have(const std::deque<Kind>& kinds, std::string_view field) {
  return std::ranges::any_of(kinds, [&](const Kind& kind) {
    return kind.role == Role::sample && kind.format.find(field) != nullptr;
  });
}

}  // namespace

std::optional<Word> measure_of(const EventStore::Stored& sample, std::string_view name) {
  const PayloadField* field = sample.kind->format.find(name);
  if (field == nullptr || field->is_text() || !LearnedFormat::has(sample.payload, *field)) {
    return std::nullopt;
  }
  return field->integer(sample.payload);
}

SampleRoutes::SampleRoutes(Catalogue& catalogue, const std::deque<Kind>& kinds,
                           const Signature& context)
    : cpc_(catalogue, context, samples_have(kinds, "period")),
      faults_(catalogue, context, samples_have(kinds, "addr")) {
  int best_fitness = 1;
  for (const Kind& kind : kinds) {
    if (kind.role != Role::sample || kind.version == 0) {
      continue;
    }
    const int fitness = fitness_as_clock(kind.format.name);
    if (fitness > best_fitness) {
      clocks_.clear();
      best_fitness = fitness;
    }
    // A hybrid CPU has a `cycles` for each kind of core.
    if (fitness == best_fitness) {
      clocks_.push_back(&kind);
    }
    offer_counter(kind);
    offer_faults(kind);
  }
  if (tells_fault_ends()) {
    faults_.offer(FaultProvider::Kind::done);
  }
  if (!clocks_.empty()) {
    profile_.emplace(catalogue, clocks_.front()->rate, context);
  }
}

// The text tells neither an event's modes nor whether its period is fixed.
void SampleRoutes::offer_counter(const Kind& kind) {
  const std::string name = kind.format.name == "faults" ? "page-faults" : kind.format.name;
  const auto event = std::ranges::find(counter_events(), name, &CounterEvent::name);
  if (event != counter_events().end()) {
    counters_.emplace_back(&kind,
                           *cpc_.offer(CounterSpec{event->type, event->config, true, true, 0}));
  }
}

void SampleRoutes::offer_faults(const Kind& kind) {
  const std::string& name = kind.format.name;
  if (name == "page-faults" || name == "faults") {
    faults_kind_ = &kind;
    faults_.offer(FaultProvider::Kind::any);
  } else if (name == "major-faults") {
    major_faults_kind_ = &kind;
    faults_.offer(FaultProvider::Kind::major);
  } else if (name == "minor-faults") {
    minor_faults_kind_ = &kind;
  }
}

void SampleRoutes::start(ProbeFilter& filter) {
  cpc_.start(filter);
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
  }
  for (const auto& [kind, probe] : counters_) {
    if (kind == sample.kind) {
      const std::size_t rows = batch.size();
      cpc_.sampled(probe, moment, 0, sample.event.is_in_kernel, measure_of(sample, "period"),
                   batch);
      if (batch.size() > rows) {
        set_program_counters(sample, batch);
      }
    }
  }
  fire_faults(sample, moment, batch);
}

void SampleRoutes::fire_faults(const EventStore::Stored& sample, const Moment& moment,
                               Batch& batch) const {
  const auto fire_as = [&](FaultProvider::Kind kind) {
    faults_.faulted(kind, moment, measure_of(sample, "addr"), batch, measure_of(sample, "period"));
  };
  if (sample.kind == faults_kind_) {
    fire_as(FaultProvider::Kind::any);
  }
  if (sample.kind == major_faults_kind_) {
    fire_as(FaultProvider::Kind::major);
  }
  if (tells_fault_ends() &&
      (sample.kind == minor_faults_kind_ || sample.kind == major_faults_kind_)) {
    fire_as(FaultProvider::Kind::done);
  }
}

}  // namespace dtq::kernel
