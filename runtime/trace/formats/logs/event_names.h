#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "runtime/abi/catalogue.h"
#include "runtime/base/text_hash.h"
#include "runtime/trace/formats/records/schema.h"

namespace dtq::logs {

// event:::NAME, for each name that a log has shown.
class EventNames {
 public:
  // For a record that has no name, or one too many.
  static constexpr std::string_view nameless = "row";
  static constexpr std::size_t max_names = 65'536;
  static constexpr std::size_t max_length = 1024;

  struct Event {
    ProbeId probe;
    records::Schema::Kind kind;
  };

  EventNames(Catalogue& catalogue, records::Schema& schema)
      : catalogue_(&catalogue), schema_(&schema) {}

  Event operator[](std::string_view name) {
    if (name.empty()) {
      return (*this)[nameless];
    }
    Recent& recent = recent_[(name.size() + (name.front() * 8UL) + name.back()) % recent_.size()];
    return is_same_name(recent.name, name) ? recent.event : find(name, recent);
  }

  // Notes a description of the script's, and says whether some name so far matches it.
  bool watch(const ProbeName& pattern);
  // Whether one has matched the last description by now.
  bool has_match() const { return has_match_; }
  // Later names are unknown to the compiler, and so get the signature that has all it reads.
  void close() { is_closed_ = true; }
  bool has_overflowed() const { return has_overflowed_; }

 private:
  struct Recent {
    std::string_view name;
    Event event;
  };

  Event find(std::string_view name, Recent& recent);
  Event add(std::string_view name);
  bool mark_if_named(const Event& event, const ProbeName& pattern);

  Catalogue* catalogue_;
  records::Schema* schema_;
  // The keys are the catalogue's.
  boost::unordered_flat_map<std::string_view, Event, TextHash> events_;
  // Spares most records the hashing.
  std::array<Recent, 128> recent_ = {};
  std::vector<ProbeName> patterns_;
  bool has_match_ = false;
  bool is_closed_ = false;
  bool has_overflowed_ = false;
};

}  // namespace dtq::logs
