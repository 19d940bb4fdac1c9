// The probes that fire on samples: profile-N, cpc:::, and the page faults of vminfo:::.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/counters.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq {

// The kernel counts a fault when it begins, and as minor or major when it has been resolved.
enum class PageFault : std::uint8_t {
  any,    // as_fault
  major,  // maj_fault
  done,   // as_fault_done
};

class SampleProvider {
 public:
  explicit SampleProvider(RowWriter& rows);

  // Each of these has the samples of an EventType fire a probe, and may be called again.
  void add_profile(std::uint32_t type, std::string name, std::optional<std::uint64_t> rate = {});
  void add_counter(std::uint32_t type, std::string name, const CounterSpec& modes);
  void add_fault(std::uint32_t type, PageFault fault);

  // For a recording: adds what its samples allow.
  void offer_recorded();
  // Offers a cpc probe as the script spells it, on a recording's samples of its event.
  void discover(const ProbeName& pattern);
  // Tells how a recording's samples differ from what the script asks for.
  void explain() const;

  std::vector<ProbeId> probes_of(std::uint32_t type) const;
  bool tells_faults() const { return tells_faults_; }

  // For a fault that a tracepoint tells of, too.
  ProbeId offer_fault(PageFault fault, bool has_address);
  void fire_fault(ProbeId probe, const Moment& moment, std::optional<Word> address,
                  std::optional<Word> count) const;

  void fire(const Event& sample, const Moment& moment) const;
  // As in DTrace, arg0 is the kernel's program counter and arg1 the process's, and the other is 0.
  void set_program_counter(const Event& sample) const;

 private:
  struct Output {
    ProbeId probe;
    bool is_fault = false;
    // For cpc:::, as the probe's name has it.
    std::optional<CounterSpec> counter = {};
  };

  void add(std::uint32_t type, const Output& output);
  const Signature* signature_with(const char* field, FieldType type, bool has_it);
  std::optional<std::uint32_t> find_software(std::uint64_t config) const;
  void offer_faults();

  RowWriter* rows_;
  const Contents* contents_;
  // By type.
  std::map<std::uint32_t, std::vector<Output>> outputs_;
  // By the one field that they add, if any.
  std::map<std::string, const Signature*> signatures_;
  std::vector<ProbeName> spellings_;
  const Column* period_;
  const Column* address_;
  bool tells_faults_ = false;
};

}  // namespace dtq
