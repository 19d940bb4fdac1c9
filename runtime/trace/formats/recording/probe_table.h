// The `probes` section: probes that were recorded, and what was kept of their firings.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/catalogue.h"
#include "runtime/trace/formats/recording/bytes.h"

namespace dtq::recording {

// The signature number of tick-N, which is listed only so that it keeps its id.
inline constexpr std::uint32_t own_signature_number = 0;

struct StoredProbe {
  ProbeId id;
  ProbeName name;
  std::uint32_t signature;
  std::optional<std::uint64_t> sample_rate;
};

struct ProbeTable {
  // By number. Unlike a catalogue's, their fields include those of argN and errno that were kept.
  std::map<std::uint32_t, Signature> signatures;
  std::vector<StoredProbe> probes;

  bool empty() const { return signatures.empty() && probes.empty(); }
};

std::string encode(const ProbeTable& table);
// Throws Malformed.
ProbeTable decode_probe_table(std::string_view head);

void put_probe_name(std::string& out, const ProbeName& name);
ProbeName take_probe_name(ByteReader& in);

}  // namespace dtq::recording
