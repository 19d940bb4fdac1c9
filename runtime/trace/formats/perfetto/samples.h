#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/trace/formats/perfetto/callstacks.h"
#include "runtime/trace/formats/perfetto/clocks.h"
#include "runtime/trace/formats/perfetto/omissions.h"
#include "runtime/trace/formats/perfetto/sequence.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"

namespace dtq::perfetto {

// A PerfSample is one of the kernel's, from traced_perf. A StreamingProfilePacket has several that
// a program, such as Chrome, has taken of one of its own threads.
class Samples {
 public:
  Samples(Contents& contents, Clocks& clocks) : contents_(&contents), clocks_(&clocks) {}

  void add_symbols(std::string_view module) { callstacks_.add_symbols(module); }
  void survey_perf(std::string_view sample, const SequenceState& state, Omissions& omissions);
  void survey_streamed();
  // Chooses the samples that fire profile-N.
  void end_survey();

  // These throw Damage.
  void decode_perf(std::string_view sample, Sequence& sequence, EventBlock& events);
  void decode_streamed(std::string_view samples, SequenceState& state, EventBlock& events);

 private:
  struct Timebase {
    // In Contents::types.
    std::uint32_t number;
    std::uint64_t rate;
  };

  std::uint32_t add_type(EventType type);
  Timebase add_timebase(std::string_view timebase);
  void add(EventHeader header, std::optional<std::uint64_t> callstack, SequenceState& state,
           EventBlock& events);

  Contents* contents_;
  Clocks* clocks_;
  Callstacks callstacks_;
  // By their bytes.
  std::map<std::string, Timebase, std::less<>> timebases_;
  std::optional<std::uint32_t> streamed_;
};

}  // namespace dtq::perfetto
