#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "runtime/base/regular_expression.h"
#include "runtime/base/text_hash.h"

namespace dtq {

// The patterns that one Machine has compiled, by their text.
class CompiledPatterns {
 public:
  // The result lasts until the next call. `translate` gives the text in RE2's syntax.
  template <typename Translate = std::identity>
  const RegularExpression& find(std::string_view text, Translate translate = {}) {
    if (const auto found = patterns_.find(text); found != patterns_.end()) {
      return *found->second;
    }
    if (patterns_.size() == capacity) {
      patterns_.clear();
    }
    auto compiled = std::make_unique<RegularExpression>(translate(text));
    return *patterns_.emplace(text, std::move(compiled)).first->second;
  }

 private:
  static constexpr std::size_t capacity = 1024;

  boost::unordered_flat_map<std::string, std::unique_ptr<RegularExpression>, TextHash,
                            std::equal_to<>>
      patterns_;
};

}  // namespace dtq
