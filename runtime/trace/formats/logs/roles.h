// The usual names of a log's columns. Letter case and punctuation do not count.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "runtime/trace/model/read_options.h"

namespace dtq::logs {

struct UsualName {
  Role role;
  // Of two columns for one role, the lower goes first.
  std::size_t rank;
};

std::optional<UsualName> usual_name(std::string_view path);

// The unit in a name such as elapsed_ms or startTimeUnixNano.
std::optional<int> unit_in_name(std::string_view path);

}  // namespace dtq::logs
