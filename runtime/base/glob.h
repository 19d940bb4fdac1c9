#pragma once

#include <string_view>

namespace dtq {

// Whether a part of a description can match only the very same text. System calls may be a list.
constexpr bool is_literal(std::string_view glob) {
  return !glob.empty() && glob.find_first_of("*?[\\,!") == std::string_view::npos;
}

}  // namespace dtq
