#pragma once

#include <cstdint>
#include <functional>

namespace dtq {

class Machine;

// A script can run on many inputs apart, and then once more for its END on all that they gathered.
struct RunPart {
  enum class Stage : std::uint8_t {
    whole,
    // END does not fire, and no aggregation is printed at the end.
    events,
    // BEGIN only sets variables and options.
    end,
  };

  Stage stage = Stage::whole;
  // Called where END would fire, to take the state or to give it.
  std::function<void(Machine&)> hand_over = {};
};

}  // namespace dtq
