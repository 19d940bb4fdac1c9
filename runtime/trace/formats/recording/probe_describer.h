#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "runtime/trace/formats/recording/chunk_builder.h"
#include "runtime/trace/formats/recording/probe_table.h"
#include "runtime/trace/model/probe_filter.h"

namespace dtq::recording {

// Works out from the plan what is kept of each probe, and describes that as the catalogue grows.
class ProbeDescriber {
 public:
  ProbeDescriber(const Catalogue& catalogue, ProbeFilter& filter);

  // Adds the probes that are new since the last call, and any signature that has changed.
  void describe_all(ProbeTable& table);
  // The same but for changed signatures, which take long to look for.
  void describe_new(ProbeTable& table);

  // For a probe that is about to be stored, or null if it is not recorded. Describes its signature
  // again if that has gained fields.
  const Selection* select(ProbeId probe, ProbeTable& table) {
    Entry& entry = probes_[probe];
    if (entry.layout != nullptr && !is_current(entry, catalogue_[probe])) [[unlikely]] {
      describe(probe, table);
    }
    return entry.is_stored ? &entry.selection : nullptr;
  }

  // By column.
  const std::vector<Field>& fields() const { return fields_; }

 private:
  struct Layout {
    std::uint32_t number;
    const Signature* source;
    // The source's fields when they were last described.
    std::optional<std::vector<Field>> fields = {};
  };

  struct Entry {
    bool is_stored = false;
    Selection selection = {};
    // Null for dtq's own probes and those that are not recorded.
    Layout* layout = nullptr;
  };

  static bool is_current(const Entry& entry, const Probe& probe) {
    return entry.layout->source == probe.signature &&
           entry.layout->fields->size() == probe.signature->fields.size();
  }

  Entry plan_entry(ProbeId probe);
  void describe(ProbeId probe, ProbeTable& table);
  Signature kept_part(const Signature& signature, const Selection& selection, bool has_extras);
  std::optional<std::uint64_t> sample_rate(ProbeId probe);

  const Catalogue& catalogue_;
  ProbeFilter& filter_;
  ColumnMask error_columns_ = 0;
  std::vector<Entry> probes_;
  std::map<std::tuple<const Signature*, ColumnMask, bool>, Layout> layouts_;
  std::vector<Field> fields_;
};

}  // namespace dtq::recording
