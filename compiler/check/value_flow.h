// What can be told of a variable or a key from all that the script stores in it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/check/tree.h"

namespace dtq {

// A variable is named as the script spells it, and a key by its owner and its position.
using PlaceName = std::string;

// The names of the types that undeclared places turn out to need.
using WiderTypes = std::map<PlaceName, std::string>;

class ValueFlow {
 public:
  enum class How : std::uint8_t { assigned, added, subtracted };

  explicit ValueFlow(tree::Script& script) : script_(&script) {}

  // `type` is that of the first value.
  void note_undeclared(const PlaceName& place, Type type) { undeclared_.emplace(place, type); }
  void note_store(PlaceName place, const tree::Node& value, How how = How::assigned) {
    stores_.push_back({std::move(place), &value, how});
  }

  // These are for when the whole script has been checked.

  // Sets Variable::sign.
  void settle_signs();
  WiderTypes wider_types() const;
  // Those of the strings that are a field's text, or are made from one.
  std::vector<const tree::Node*> field_texts(std::vector<const tree::Node*> strings) const;

  // Tells whether an integer may come from a division that has dropped a fraction.
  std::function<bool(const tree::Node&)> quotient_test() const;

 private:
  struct Store {
    PlaceName place;
    const tree::Node* value;
    How how;
  };
  using Places = std::set<PlaceName>;

  // The places with a store that passes the test, which is told of those found so far.
  Places places_where(const std::function<bool(const Store&, const Places&)>& test) const;
  bool is_among(const tree::Node& node, const Places& places) const;
  bool may_need_top_bit(const tree::Node& node, const Places& such) const;
  bool has_quotient(const tree::Node& node, const Places& such) const;
  bool has_field_text(const tree::Node& node, const Places& such) const;

  tree::Script* script_;
  std::map<PlaceName, Type> undeclared_;
  std::vector<Store> stores_;
  Places negative_;
};

// Whether a word with its top bit set stands for a negative number. That goes for a signed type,
// and for a difference such as `timestamp - self->start`, whose type is unsigned.
bool may_be_negative(const tree::Node& node, const tree::Script& script);

}  // namespace dtq
