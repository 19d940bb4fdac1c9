// The samples of JavaScript that DevTools records in a trace.
//
// A `Profile` event on the sampled thread begins a profile, and `ProfileChunk` events with its pid
// and id carry it on, from any thread. In older traces, a `CpuProfile` event has a whole one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/trace/formats/profiles/call_tree.h"
#include "runtime/trace/formats/profiles/frames.h"
#include "runtime/trace/formats/profiles/sample_writer.h"

namespace dtq::chrome {

// One of those events.
struct ProfilePiece {
  enum class Kind : std::uint8_t { head, chunk, whole };

  Kind kind;
  std::int64_t time;
  // In Contents::tracks.
  std::uint32_t track;
  std::uint64_t offset;
  std::string json;
};

class TraceProfiles {
 public:
  // Offers the probes of samples. `shift` is added to every time.
  TraceProfiles(Contents& contents, const SourceContext& context, std::int64_t shift);

  void start(const CapturePlan& plan) { writer_.start(plan); }
  bool is_wanted() const { return writer_.is_wanted(type_); }

  void add(std::string_view id, ProfilePiece piece);
  // Once every piece has been added: adds some of the samples, and says whether more may follow.
  bool add_samples(EventBlock& events);

 private:
  void decode_next();
  profiles::CallTree decode(std::span<ProfilePiece> pieces);

  const Contents* contents_;
  TraceReport* report_;
  std::int64_t shift_;
  profiles::SampleWriter writer_;
  std::uint32_t type_;
  // By pid and id.
  std::map<std::pair<std::int32_t, std::string>, std::vector<ProfilePiece>> pieces_;
  // Those that have been decoded, and the next sample of the last of them.
  std::vector<profiles::CallTree> trees_;
  std::size_t next_ = 0;
  profiles::StackText stack_;
};

}  // namespace dtq::chrome
