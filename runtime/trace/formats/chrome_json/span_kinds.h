#pragma once

#include <string>
#include <unordered_map>

#include "runtime/trace/formats/chrome_json/step.h"
#include "runtime/trace/formats/chrome_json/trace_event.h"
#include "runtime/trace/formats/records/schema.h"
#include "runtime/trace/providers/span_provider.h"

namespace dtq::chrome {

// The probes for each category and name that a trace has shown.
class SpanKinds {
 public:
  SpanKinds(Catalogue& catalogue, records::Schema& schema)
      : catalogue_(&catalogue), schema_(&schema) {}

  const SpanKind& find(const TraceEvent& event, Phase phase);
  // Tells the schema which kinds a description of the script's names.
  void mark_named(const ProbeName& pattern);

 private:
  Catalogue* catalogue_;
  records::Schema* schema_;
  std::unordered_map<std::string, SpanKind> kinds_;
  std::string key_;
};

}  // namespace dtq::chrome
