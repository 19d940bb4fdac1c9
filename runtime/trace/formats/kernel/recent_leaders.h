// A line of the kernel's text begins with a task, a CPU and a time. Up to the decimals of that
// time, it mostly repeats an earlier line. To find that one takes far less than to parse it again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/base/word.h"
#include "runtime/trace/formats/kernel/event_text.h"
#include "runtime/trace/formats/kernel/event_writer.h"

namespace dtq::kernel {

class RecentLeaders {
 public:
  // If the line has such a leader, sets what the parser did, and takes all up to the time's colon.
  bool recall(std::string_view& line, Occurrence& event);
  // The parser has made the event of all that comes before `rest`.
  void remember(std::string_view line, std::string_view rest, const Occurrence& event);

 private:
  struct Leader {
    // Without its decimals.
    Time time;
    TaskId task;
    std::int32_t cpu;
    std::uint8_t flags;
    std::uint8_t name_start;
    std::uint8_t name_size;
  };

  ByName<Leader> leaders_;
  // Where the last of them had the colon after its time.
  std::size_t colon_ = 0;
};

}  // namespace dtq::kernel
