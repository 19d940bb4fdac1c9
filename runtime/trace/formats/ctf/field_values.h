// Flattens the fields of a CTF event into names and values.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/trace/formats/ctf/babeltrace.h"
#include "runtime/trace/formats/kernel/learned_format.h"

namespace dtq::ctf {

// A member of a structure is "a.b", and an element of an array "a[0]".
class FieldValues {
 public:
  explicit FieldValues(const Babeltrace& bt) : bt_(&bt) {}

  void clear();
  // `structure` may be null. The values last until clear(), or as long as the event.
  void add(const bt_field* structure, bool is_common);

  std::span<const kernel::Value> all() const { return values_; }

 private:
  void add_field(const bt_field* field, std::string_view name);
  void add_members(const bt_field* structure, std::string_view prefix);
  void add_elements(const bt_field* array, std::string_view name);
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  const Babeltrace* bt_;
  bool is_common_ = false;
  std::vector<kernel::Value> values_;
  std::deque<std::string> texts_;
};

}  // namespace dtq::ctf
