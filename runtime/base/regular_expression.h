#pragma once

#include <re2/re2.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"

namespace dtq {

// RE2's own kind of view, which in some versions takes no other.
inline re2::StringPiece piece_of(std::string_view text) {
  return {text.data(), text.size()};
}

// RE2, for any bytes: one that is no part of a UTF-8 character counts as a character by itself.
// Each function throws Error if its arguments make no sense.
class RegularExpression {
 public:
  // The groups of one match. It can serve for one match after another.
  class Groups {
   public:
    // Nothing if the group takes no part in the match. The text lasts as long as the matched one.
    std::optional<std::string_view> operator[](std::size_t group) const {
      const re2::StringPiece& part = parts_[group];
      return part.data() != nullptr ? std::optional(std::string_view(part.data(), part.size()))
                                    : std::nullopt;
    }

   private:
    friend RegularExpression;
    std::vector<re2::StringPiece> parts_;
  };

  explicit RegularExpression(std::string_view pattern);

  // By the groups' numbers.
  const std::map<int, std::string>& group_names() const { return compiled_.CapturingGroupNames(); }
  int groups() const { return compiled_.NumberOfCapturingGroups(); }
  void check_group(Word group) const;
  void check_rewrite(std::string_view rewrite) const;

  bool occurs_in(std::string_view text) const;
  // Finds the groups of the first match, up to the `last`. False if there is no match.
  bool find(std::string_view text, int last, Groups& groups) const;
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
