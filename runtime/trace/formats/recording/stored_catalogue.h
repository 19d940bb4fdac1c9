#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>

#include "runtime/abi/capture_plan.h"
#include "runtime/trace/formats/recording/probe_table.h"

namespace dtq::recording {

// Puts a recording's probes into the catalogue, under the ids that they had if those are free.
class StoredCatalogue {
 public:
  explicit StoredCatalogue(Catalogue& catalogue) : catalogue_(catalogue) {}

  // Throws Malformed.
  void add(const ProbeTable& table);

  // The catalogue's id for one of the file's. Throws Malformed.
  ProbeId find(ProbeId stored_id) const;

  // Those of the recording's of which the description matches a probe, here or in a merged trace.
  std::set<std::string> providers(const Enabling& enabling) const;
  // One of argN and errno that the clause reads, and that was kept for none of its probes.
  std::optional<std::string> unrecorded_argument(const Enabling& enabling,
                                                 const CapturePlan& plan) const;

 private:
  struct Layout {
    Signature* signature = nullptr;
    std::set<std::string> arguments;
  };

  struct Entry {
    ProbeId id;
    const Layout* layout;
  };

  void add_signature(std::uint32_t number, const Signature& stored);
  void add_probe(const StoredProbe& probe);

  Catalogue& catalogue_;
  std::map<std::uint32_t, Layout> layouts_;
  std::unordered_map<ProbeId, Entry> probes_;
  std::set<std::string> providers_;
};

// Whether a recording that was made with these descriptions has all that `pattern` asks for.
// `syscall:::entry` would otherwise count only the few calls that were recorded, and look whole.
// The pattern's provider must be spelt out.
bool is_covered(const ProbeName& pattern, std::span<const ProbeName> recorded);

}  // namespace dtq::recording
