#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/base/word.h"

namespace dtq {

// The results of recent calls of costly functions on strings. Each call has one place, and takes it
// from the call that had it, so a column with millions of values costs no more memory than one with
// few, and no search.
class RecentCalls {
 public:
  enum class Function : std::uint8_t {
    none,
    matches,
    capture,
    replace,
    glob,
    split,
    strftime,
    frame_name,
    function_name,
    demangle
  };

  struct Call {
    Function function = Function::none;
    StringId first = null_string;
    StringId second = null_string;
    Word third = 0;

    bool operator==(const Call&) const = default;
  };

  // `sweeps` is StringPool::sweeps(). After another, the ids in a call and in its result may mean
  // other strings.
  template <typename Compute>
  Word result_of(const Call& call, std::uint32_t sweeps, Compute compute) {
    entries_.resize(capacity);
    // Ids are dense, so calls that differ only in the first seldom meet.
    constexpr std::uint64_t spread = 0x9e3779b97f4a7c15;
    const std::uint64_t rest =
        (((call.third * spread) + call.second) * spread) + static_cast<std::uint8_t>(call.function);
    Entry& entry = entries_[(call.first + (rest * spread >> 32)) % capacity];
    if (entry.call != call || entry.sweeps != sweeps) {
      entry = {call, sweeps, compute()};
    }
    return entry.result;
  }

 private:
  static constexpr std::size_t capacity = 1 << 14;

  struct Entry {
    Call call;
    std::uint32_t sweeps = 0;
    Word result = 0;
  };

  // Empty until the first call.
  std::vector<Entry> entries_;
};

}  // namespace dtq
