#include "runtime/trace/model/contents.h"

#include "runtime/trace/model/event_kinds.h"

namespace dtq {

std::uint32_t Calls::name(std::string_view call, Sides sides) {
  const auto [entry, is_new] = numbers.try_emplace(std::string(call), call_numbers + named.size());
  if (is_new) {
    named.push_back({entry->first, {}});
  }
  Sides& known = named[entry->second - call_numbers].sides;
  known = {known[0] || sides[0], known[1] || sides[1]};
  return entry->second;
}

}  // namespace dtq
