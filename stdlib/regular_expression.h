#pragma once

#include <re2/re2.h>

#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/word.h"

namespace dtq {

// RE2, for any bytes: one that is no part of a UTF-8 character counts as a character by itself.
// Each function throws Error if its arguments make no sense.
class RegularExpression {
 public:
  explicit RegularExpression(std::string_view pattern);

  int groups() const { return compiled_.NumberOfCapturingGroups(); }
  void check_group(Word group) const;
  void check_rewrite(std::string_view rewrite) const;

  bool occurs_in(std::string_view text) const;
  // Of the first match. Nothing if there is none, or if the group takes no part in it.
  std::optional<std::string> capture(std::string_view text, Word group) const;
  std::string replace(std::string_view text, std::string_view rewrite) const;

 private:
  RE2 compiled_;
};

// The pattern that matches the same whole strings as a shell's wildcards, with no special rule for
// `/` or a leading dot.
std::string pattern_of_glob(std::string_view glob);

}  // namespace dtq
