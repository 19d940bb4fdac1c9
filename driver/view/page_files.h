// The files that are compiled into the program, to go into each page.
#pragma once

#include <span>
#include <string_view>

namespace dtq::view {

struct PageFile {
  std::string_view name;
  std::string_view text;
};

// Those of page/, and Chart.js as `chart.min.js` and `chart.copyright`.
std::span<const PageFile> page_files();

}  // namespace dtq::view
