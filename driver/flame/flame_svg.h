// --format svg: one file that is whole as a picture, and that a browser can also zoom and search.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/formats/weighed_stacks.h"

namespace dtq::flame {

// A graph for each of `all`, one below the other.
void write_svg(std::vector<WeighedStacks>&& all, OutputFile& output, const Messenger& messenger);

// The same for two runs of one script, with the colour for the change in a frame's share.
std::string difference_svg(std::vector<WeighedStacks> before, std::vector<WeighedStacks> after,
                           const Messenger& messenger);

// Of flame_graph.js.
std::string_view script_text();

}  // namespace dtq::flame
