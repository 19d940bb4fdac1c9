// Reads the text of `perf script`.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/stack_text.h"
#include "runtime/base/input/input.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/kernel/event_text.h"
#include "runtime/trace/formats/kernel/text_reader.h"
#include "runtime/trace/formats/perf_script/line_syntax.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/reader.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::perf_script {

class ScriptDecoder final : public kernel::TextDecoder {
 public:
  using TextDecoder::TextDecoder;

  std::unique_ptr<EventDecoder> copy(Input& input, TraceReport& report) const override;
  bool follow(const EventDecoder& copy, const EventBlock& events) override;

  // Chooses the samples that stand for time. Until then, a fitter clock may turn up.
  void choose_clock();

 private:
  // What becomes of the samples that have one of perf's names.
  struct Destination {
    std::uint32_t type;
    bool is_tracepoint;
    // One bit for each Measure that no sample has had yet.
    std::uint8_t missing = 0xff;
  };

  // What the lines so far have shown of the later ones.
  struct Habits {
    kernel::ByName<Destination> destinations;
    bool has_timestamps = true;
    bool is_system_wide = false;
    bool has_frames = false;
    // How many more times are to be looked at, in case they are only gaps.
    std::uint64_t times_in_doubt = 0;
  };

  // The input's window moves on while a sample's frames are read.
  struct OwnLine {
    ByteBuffer text;
    SampleLine sample;

    // Makes the sample, which is of that line, point into a copy of it.
    SampleLine& keep(std::string_view line);
  };

  std::optional<Time> time_of_event(std::string_view line) const override;
  bool take_line(std::string_view line) override;
  void end_event() override;
  // A call chain ends with an empty line.
  bool awaits_lines() const override { return habits_.has_frames || !bare_line_.empty(); }

  void take_comment(std::string_view line);
  OwnLine& spare_line() { return own_lines_[sample_ == &own_lines_[0].sample ? 1 : 0]; }
  bool take_sample(SampleLine& sample);
  bool take_other(std::string_view line);
  bool take_frame(std::string_view line);
  void note_first_sample(const SampleLine& sample);
  void note_sample(const SampleLine& sample);
  void note_system_wide(bool is_so);
  void refuse_differences(Time time);
  void open(SampleLine& sample);
  std::string& stack_for(bool is_in_kernel);
  void add_frame(const Frame& frame);
  void place_inlined_frames(const Frame& outer);
  void add_sample(Destination& destination);
  std::uint32_t add_sample_type(const EventName& name, std::string_view spelling);
  Destination& destination_of(std::string_view name);

  Habits habits_;
  // From the header: the rate of each event in hertz, or 0.
  kernel::ByName<std::uint64_t> rates_;
  // The types whose samples could stand for time, and their rates.
  std::map<std::uint32_t, std::uint64_t> clocks_;
  bool is_choosing_clock_ = false;
  Time last_time_ = 0;
  std::uint64_t reversals_ = 0;

  // A line that is a sample if a frame follows.
  std::string bare_line_;
  std::uint64_t bare_line_number_ = 0;

  // The sample whose frames are being read, if any. It is that of one of the lines.
  SampleLine* sample_ = nullptr;
  std::array<OwnLine, 2> own_lines_;
  std::string stack_;
  std::string user_stack_;
  // The innermost frame's.
  std::optional<std::uint64_t> address_;
  std::vector<std::pair<std::uint64_t, std::string>> inlined_;
};

}  // namespace dtq::perf_script
