#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/regular_expression.h"
#include "runtime/base/text_hash.h"
#include "runtime/base/word.h"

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

// The results of recent calls. Each call has one place, and takes it from the call that had it, so
// a column with millions of values costs no more memory than one with few, and no search.
class RecentCalls {
 public:
  struct Call {
    // From 1.
    std::uint8_t function = 0;
    // StringPool::sweeps(). After another, the ids here and in the result may mean other strings.
    std::uint32_t sweeps = 0;
    StringId first = null_string;
    StringId second = null_string;
    Word third = 0;

    bool operator==(const Call&) const = default;
  };

  template <typename Compute>
  Word result_of(const Call& call, Compute compute) {
    // Ids are dense, so calls that differ only in the first seldom meet.
    constexpr std::uint64_t spread = 0x9e3779b97f4a7c15;
    const std::uint64_t rest = ((((call.third * spread) + call.second) * spread) + call.function);
    Entry& entry = entries_[(call.first + (rest * spread >> 32)) % capacity];
    if (entry.call != call) {
      entry = {call, compute()};
    }
    return entry.result;
  }

 private:
  static constexpr std::size_t capacity = 1 << 14;

  struct Entry {
    Call call;
    Word result = 0;
  };

  std::vector<Entry> entries_ = std::vector<Entry>(capacity);
};

}  // namespace dtq
