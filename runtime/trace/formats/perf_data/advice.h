#pragma once

#include <string>
#include <string_view>

namespace dtq::perf {

// See Source::advice.
std::string advice_for(std::string_view missing);

}  // namespace dtq::perf
