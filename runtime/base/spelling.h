#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dtq {

// The candidate that a misspelt name most likely stands for, if any is close enough.
std::optional<std::string> closest_name(std::string_view name,
                                        const std::vector<std::string>& candidates);

// "did you mean `x`?", or nothing.
std::string did_you_mean(std::string_view name, const std::vector<std::string>& candidates);

std::string lower_case(std::string_view text);

// "1 probe", "2 probes".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace dtq
