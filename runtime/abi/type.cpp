#include "runtime/abi/type.h"

#include <fmt/core.h>

#include <algorithm>

namespace dtq {

std::string Type::name() const {
  if (alias_ != nullptr) {
    return *alias_;
  }
  if (!info_->name.empty()) {
    return info_->name;
  }
  const std::string element = info_->element.name();
  if (is(TypeKind::pointer)) {
    return element + (element.ends_with('*') ? "*" : " *");
  }
  return is(TypeKind::array) ? fmt::format("{} [{}]", element, info_->count) : element + " ()";
}

bool Type::is_text() const {
  return is_string() ||
         (is_pointer_or_array() && info_->element.is_integer() && info_->element->size == 1);
}

const Member* TypeInfo::find_member(std::string_view wanted) const {
  const auto found = std::ranges::find(members, wanted, &Member::name);
  return found == members.end() ? nullptr : &*found;
}

}  // namespace dtq
