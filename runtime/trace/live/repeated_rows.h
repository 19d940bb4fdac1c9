#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/trace/model/event.h"

namespace dtq::live {

// A back end may only count the calls that are like an earlier one; see Request::may_tally_calls.
// This keeps the row of that one, and appends it as often again. So the thread is as it was then,
// and the script's own clauses handle each call, however it has come.
class RepeatedRows {
 public:
  explicit RepeatedRows(const CapturePlan& plan) : width_(plan.columns.size()) {}

  // After an event has fired, and has added the batch's rows from `first` on.
  void follow(const Event& event, Time time, std::size_t first, Batch& batch);

 private:
  struct Kept {
    std::uint32_t serial = 0;
    Row row = {};
    std::vector<Word> values = {};
  };

  void repeat(const Kept& kept, std::size_t count, Time time, Batch& batch) const;

  std::size_t width_;
  // By the tally's place.
  boost::unordered_flat_map<std::uint32_t, Kept> kept_;
};

}  // namespace dtq::live
