// Makes events of the records of any profile. A record of a profile is a stack, the number of
// samples that had it, and their weight together. It fires event:::sample once, and profile-N once
// for each of those samples.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/text_hash.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/model/reader.h"

namespace dtq::profiles {

// The unit of weights that are only numbers of samples, and of those that have decimals but no
// unit.
inline constexpr std::string_view unit_of_counts = "samples";
inline constexpr std::string_view unit_of_fractions = "millionths";

struct Sample {
  Time time = 0;
  TaskId task = {};
  // As StackText gives it. It must last until its firings have been added.
  std::string_view stack = {};
  std::uint64_t count = 1;
  Word weight = 1;
  std::string_view unit = unit_of_counts;
};

class SampleWriter {
 public:
  // In a profile that stands for more, profile-N fires once for each record, with all its weight.
  static constexpr std::uint64_t max_samples = 100'000'000;

  SampleWriter(Contents& contents, const SourceContext& context);

  // Adds the two probes of samples, and gives the type of event:::sample. `total` is the sum of the
  // counts, and `rate` is in hertz if it is known.
  std::uint32_t offer_samples(Wide total, std::uint64_t rate = 0);
  // For other events that have stacks.
  std::uint32_t offer_event(std::string name);
  // The field is named as a log's key would be. From start() on, the result is its column, if the
  // script reads it there.
  const Column& offer_field(std::uint32_t type, std::string_view key, FieldType field_type);

  // Throws Error if there are too many samples for what the script does with them.
  void start(const CapturePlan& plan);
  // If not, a sample needs only its innermost frame.
  bool wants_stacks() const { return wants_stacks_; }
  bool is_wanted(std::uint32_t type) const;

  // Before the thread's events.
  static void name_thread(TaskId task, std::string_view name, Time time, EventBlock& events);
  // Each of these says whether it has added the record's event, which may then be given fields.
  bool add_sample(const Sample& sample, EventBlock& events);
  bool add_event(std::uint32_t type, Time time, TaskId task, std::string_view stack,
                 EventBlock& events);
  // After a sample, and for as long as it has any: adds some of its firings of profile-N.
  bool has_firings() const { return due_.count > 0; }
  void add_firings(EventBlock& events);

 private:
  struct OfferedField {
    std::uint32_t type;
    Field field;
    Column column = {};
  };
  // For the events that lack a field: an empty string, and then what `--default` says. The last
  // value that an event has for a column is the one that counts.
  struct Fallback {
    Column column;
    std::optional<Word> number;
    std::string text;
  };
  struct SampleFields {
    const Column* samples = nullptr;
    const Column* weight = nullptr;
    const Column* unit = nullptr;
  };

  std::uint32_t offer_type(EventType type, Signature signature);
  ColumnMask columns_of(std::uint32_t type, const CapturePlan& plan) const;
  void bind(OfferedField& offered, const CapturePlan& plan);
  Word address_of(std::string_view frame);

  Contents* contents_;
  Catalogue* catalogue_;
  TraceReport* report_;
  std::vector<FieldRule> rules_;
  // Both by type.
  std::map<std::uint32_t, Signature*> signatures_;
  std::vector<std::vector<Fallback>> fallbacks_;
  std::deque<OfferedField> fields_;
  std::optional<std::uint32_t> record_type_;
  std::uint32_t profile_type_ = 0;
  SampleFields of_record_;
  SampleFields of_profile_;
  bool has_too_many_ = false;
  bool wants_stacks_ = false;
  // The part of the last record for which profile-N is still to fire.
  Sample due_ = {.count = 0};
  // For each innermost frame, what stands for its program counter.
  boost::unordered_flat_map<std::string, Word, TextHash, std::equal_to<>> addresses_;
};

}  // namespace dtq::profiles
