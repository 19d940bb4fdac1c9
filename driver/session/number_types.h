// A log's field may have fractions in one input and none in the next. A script is compiled for each
// input by itself, and must read it as a double in all of them, as it does if they are merged.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/compile.h"

namespace dtq {

// A probe or a description, and a path such as "args->ms".
using ProbeField = std::pair<ProbeName, std::string>;

// What a script does with integers before END, on some inputs.
struct IntegerUses {
  std::vector<ProbeField> reads;
  // Each is known by its text and its clause's first description.
  std::vector<std::string> divisions;

  // Aggregations of integers become those of doubles exactly, so only a quotient can differ.
  bool may_lose_fractions() const { return !reads.empty() && !divisions.empty(); }
  void merge(const IntegerUses& other);
};

struct NumberUses {
  IntegerUses integers;
  std::set<std::string> real_divisions;
};

NumberUses find_number_uses(const tree::Script& script);

std::vector<ProbeField> real_fields(const Catalogue& catalogue);
std::vector<ProbeField> integer_fields(const Catalogue& catalogue);

// Those of the fields that one of the reads would get.
std::vector<ProbeField> read_by(const std::vector<ProbeField>& reads,
                                std::vector<ProbeField> fields);

// A clause that is then compiled for one of these probes reads that field as a double.
void add_real_fields(Catalogue& catalogue, const std::vector<ProbeField>& fields);

}  // namespace dtq
