// The sites whose events a run wants, numbered alike for all of its areas.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "runtime/trace/live/app/description.h"

namespace dtq::live::app {

// An app_probe_hit has one word that holds this, and then a word for each argument. A string's word
// is its length, and the strings are in the text part.
struct HitHeader {
  std::uint32_t site;
  // A bit for each argument.
  std::uint16_t cut_strings;
  std::uint16_t null_strings;
};

class SiteList {
 public:
  // The provider and the function of `pattern` do not count.
  void want(const ProbeName& pattern) { patterns_.push_back(pattern); }
  bool is_empty() const { return patterns_.empty(); }
  bool wants(const Description& description) const;
  // For an area. They match every probe that is wanted, and seldom another.
  std::vector<std::string> rules() const;

  std::uint32_t number_of(const Description& description);
  const Description& operator[](std::uint32_t site) const { return sites_[site]; }
  std::size_t size() const { return sites_.size(); }

 private:
  std::vector<ProbeName> patterns_;
  std::deque<Description> sites_;
};

}  // namespace dtq::live::app
