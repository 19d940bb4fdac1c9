// Follows a clause's pointers back to the event: to an argument, a field, or a variable that an
// earlier event has set. Predicates are not known at the event, so every path counts as taken.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "compiler/check/tree.h"

namespace dtq {

// One thing that an expression may come to. A `saved` value's index is that of a variable.
struct Provenance {
  enum class Kind : std::uint8_t {
    unknown,
    number,
    // A pointer to the script's copy of the bytes at `value`.
    copy,
  };

  Kind kind = Kind::unknown;
  EventValue value = {};

  bool is_constant() const {
    return kind == Kind::number && value.base == EventValue::Base::zero && value.loads.empty();
  }
  // Nothing is known of the result if it takes more loads than a back end does.
  Provenance loaded() const;
  Provenance moved(Word distance) const;
  bool operator==(const Provenance&) const = default;
};

using Provenances = std::vector<Provenance>;

// Too many alternatives are as good as none.
void add_alternatives(Provenances& to, const Provenances& more);

struct MemoryUse {
  Provenances addresses;
  Provenances sizes;
  bool is_string;
  // copyin() and its kin, as opposed to a pointer that may well be the script's own.
  bool is_explicit;
  Location location;
  // As in MemoryRead.
  std::uint16_t unit = 1;
  std::uint16_t most = 0;
};

struct AddressFlow {
  std::vector<MemoryUse> uses;
  // By variable: what the clause leaves in those that it assigns.
  std::map<std::size_t, Provenances> assigned;
};

// `locals` is what earlier clauses of the same firing may have left in `this->` variables.
AddressFlow follow_addresses(const tree::Script& script, const tree::Clause& clause,
                             const Program& program, std::map<std::size_t, Provenances> locals);

}  // namespace dtq
