#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace dtq {

// Keeps the processes and threads of several traces apart. An id stays with the first trace that
// shows it. In another it gains ten million times that trace's place, which is past Linux's ids and
// leaves the old one to be read: 1234 of the second trace becomes 10001234.
class ProcessIds {
 public:
  // The idle thread's 0, and negative ids, stay as they are.
  std::int32_t shown(std::size_t trace, std::int32_t id);
  std::int32_t original(std::int32_t shown) const;

  struct Change {
    std::size_t trace;
    std::int32_t from;
    std::int32_t to;
  };
  const std::optional<Change>& first_change() const { return first_change_; }

 private:
  boost::unordered_flat_map<std::pair<std::size_t, std::int32_t>, std::int32_t> shown_;
  boost::unordered_flat_map<std::int32_t, std::int32_t> originals_;
  std::optional<Change> first_change_;
};

}  // namespace dtq
