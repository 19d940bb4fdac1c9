// Takes the samples of counters to cpc:::, and those of page faults to vminfo::: as well.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/perf_data/queued_event.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/providers/cpc_provider.h"
#include "runtime/trace/providers/fault_provider.h"

namespace dtq::perf {

class CounterSamples {
 public:
  // Adds the probes. The description and the table outlive this.
  CounterSamples(Catalogue& catalogue, const Description& description, const EventTable& table,
                 const Signature& context);

  // Whether the samples give vminfo:::as_fault.
  bool has_faults() const { return has_faults_; }

  // Offers a cpc probe as the script spells it, on the samples of its event.
  void discover(const ProbeName& pattern);
  // Gives the ways in which the samples differ from what the script asks for.
  std::vector<Notice> start(ProbeFilter& filter);

  bool is_needed(EventIndex event) const { return counters_[event].is_needed; }
  // `measures` must have been taken.
  void fire(const QueuedEvent& queued, std::string_view measures, const Moment& moment,
            Batch& batch) const;

 private:
  struct Offered {
    ProbeId probe;
    CounterSpec spec;
  };

  struct Counter {
    CounterSpec spec;
    std::vector<Offered> probes = {};
    bool is_fault = false;
    bool is_major_fault = false;
    bool ends_fault = false;
    bool is_needed = false;
  };

  Counter* find_software(std::uint64_t config);
  void choose_faults(const Signature& context);
  void note_difference(const Counter& counter, const Offered& offered,
                       std::vector<Notice>& notices) const;

  Catalogue* catalogue_;
  const EventTable* table_;
  CpcProvider cpc_;
  std::optional<FaultProvider> faults_;
  std::vector<ProbeId> fault_probes_;
  bool has_faults_ = false;
  // By event.
  std::vector<Counter> counters_;
};

}  // namespace dtq::perf
