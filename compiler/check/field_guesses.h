// A clause that matches no probe may still declare variables from `args`, for other clauses to use.
// Nothing tells whether such a field is a number or a string, so the checker tries both.
#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>

namespace dtq {

class FieldGuesses {
 public:
  // The present guess.
  bool is_string(const std::string& path);

  // Goes on to the next combination, those nearest to the first guess first. False if none is left
  // that is worth trying.
  bool try_others();

 private:
  // The paths for which the guess is not what their names suggest.
  using Exceptions = std::set<std::string>;

  Exceptions exceptions_;
  std::vector<std::string> asked_;
  std::deque<Exceptions> untried_;
  std::set<Exceptions> known_ = {{}};
};

}  // namespace dtq
