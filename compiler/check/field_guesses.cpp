#include "compiler/check/field_guesses.h"

#include <algorithm>
#include <array>
#include <utility>

namespace dtq {
namespace {

// Each attempt checks the whole script.
constexpr std::size_t most_attempts = 64;

bool sounds_like_text(const std::string& path) {
  constexpr std::array endings = {"name", "comm", "path", "psargs"};
  return std::ranges::any_of(endings, [&](const char* ending) { return path.ends_with(ending); });
}

}  // namespace

bool FieldGuesses::is_string(const std::string& path) {
  asked_.push_back(path);
  return sounds_like_text(path) != exceptions_.contains(path);
}

bool FieldGuesses::try_others() {
  // The last to be guessed is the likeliest to have caused the error.
  for (; !asked_.empty(); asked_.pop_back()) {
    Exceptions other = exceptions_;
    other.insert(asked_.back());
    if (known_.size() < most_attempts && known_.insert(other).second) {
      untried_.push_back(std::move(other));
    }
  }
  if (untried_.empty()) {
    return false;
  }
  exceptions_ = std::move(untried_.front());
  untried_.pop_front();
  return true;
}

}  // namespace dtq
