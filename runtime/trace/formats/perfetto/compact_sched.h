// A bundle can hold its switches and wakings as columns, without what follows from the switch
// before: which task was running.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace dtq::perfetto {

class CompactSched {
 public:
  struct Entry {
    bool is_switch;
    // By ftrace's clock.
    std::uint64_t time = 0;
    // Of the task that arrives, or is woken.
    std::int32_t tid = 0;
    std::int32_t priority = 0;
    std::string_view name = {};
    // A switch's prev_state, or a waking's target_cpu.
    std::int64_t detail = 0;
  };

  explicit CompactSched(std::string_view message);

  bool has_any(bool of_switches) const { return (of_switches ? switches_ : wakings_).has_next; }
  // The next of either kind, unless it is later than that. Throws Damage.
  std::optional<Entry> next_until(std::uint64_t time);

 private:
  // Each has packed numbers.
  struct Columns {
    std::string_view gaps;
    std::string_view tids;
    std::string_view priorities;
    std::string_view names;
    std::string_view details;
    std::uint64_t time = 0;
    // Whether `time` is that of an entry which is still to be taken.
    bool has_next = false;

    void advance();
  };

  Columns switches_;
  Columns wakings_;
  std::vector<std::string_view> names_;
};

}  // namespace dtq::perfetto
