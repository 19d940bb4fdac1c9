#pragma once

#include <cstddef>
#include <vector>

#include "compiler/check/tree.h"

namespace dtq {

// Tells where a value matters as a number, and not merely as an address to keep, to move, to read
// from or to test for NULL. It follows values through variables.
class NumericUses {
 public:
  explicit NumericUses(const tree::Script& script);

  bool is_numeric(const tree::Node& parent, std::size_t position, bool is_parent_numeric) const;

 private:
  // Says whether it has found another variable that is read as a number.
  bool mark_variables(const tree::Node& node, bool is_node_numeric);

  std::vector<bool> variables_;
};

}  // namespace dtq
