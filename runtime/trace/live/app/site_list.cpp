#include "runtime/trace/live/app/site_list.h"

#include <algorithm>

namespace dtq::live::app {
namespace {

// The library knows only `*` and `?`.
std::string simplified(const std::string& glob) {
  const std::size_t special = glob.find_first_of("[\\");
  return glob.empty() || special != std::string::npos ? glob.substr(0, special) + '*' : glob;
}

}  // namespace

bool SiteList::wants(const Description& description) const {
  return std::ranges::any_of(patterns_, [&](const ProbeName& pattern) {
    return pattern.module.starts_with("dtq_") == description.is_internal() &&
           pattern_matches({"", pattern.module, "", pattern.name}, description.probe());
  });
}

std::vector<std::string> SiteList::rules() const {
  std::vector<std::string> globs;
  for (const ProbeName& pattern : patterns_) {
    std::string glob = simplified(pattern.module == "a.out" ? "" : pattern.module) + ':' +
                       simplified(pattern.name);
    if (std::ranges::count(globs, glob) == 0) {
      globs.push_back(std::move(glob));
    }
  }
  return globs;
}

std::uint32_t SiteList::number_of(const Description& description) {
  const std::size_t site = std::ranges::find(sites_, description) - sites_.begin();
  if (site == sites_.size()) {
    sites_.push_back(description);
  }
  return static_cast<std::uint32_t>(site);
}

}  // namespace dtq::live::app
