// Reads the text of `perf script`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/input/lines_ahead.h"
#include "runtime/trace/formats/kernel/event_text.h"
#include "runtime/trace/formats/kernel/text_reader.h"
#include "runtime/trace/formats/perf_script/decoded_lines.h"
#include "runtime/trace/formats/perf_script/line_syntax.h"

namespace dtq::perf_script {

class ScriptReader : public kernel::TextReader {
 public:
  using TextReader::TextReader;

  void rest(kernel::EventStore& store) override;
  void share_work(std::size_t jobs) override;

 private:
  // What becomes of the samples that have one of perf's names.
  struct Destination {
    // Null for a tracepoint.
    kernel::Kind* sample;
    std::string tracepoint;
  };

  using Ahead = LinesAhead<DecodedLines>;

  std::optional<std::size_t> find_decoded() override;
  bool take_line(std::string_view line, kernel::EventStore& store) override;
  void end_event(kernel::EventStore& store) override;

  const DecodedLines::Sample* decoded_sample() const;
  void keep_decoded_payload();
  bool take_decoded_frame();

  void take_comment(std::string_view line, kernel::EventStore& store);
  bool take_sample(std::string_view line, const SampleLine& sample, kernel::EventStore& store);
  bool take_other(std::string_view line, kernel::EventStore& store);
  bool take_frame(std::string_view line, kernel::EventStore& store);
  void note_sample(const SampleLine& sample, kernel::EventStore& store);
  void refuse_differences(Time time);
  void open(std::string_view line, const SampleLine& sample, kernel::EventStore& store);
  bool has_room_for_frame() const;
  std::string& stack_for(bool is_in_kernel);
  void add_frame(const Frame& frame);
  void place_inlined_frames(const Frame& outer);
  void add_sample(kernel::Kind& kind, kernel::EventStore& store);
  const Destination& destination_of(std::string_view name, kernel::EventStore& store);

  kernel::EventText tracepoints_;
  kernel::ByName<Destination> destinations_;
  // From the header: the rate of each event in hertz, or 0.
  kernel::ByName<std::uint64_t> rates_;
  bool has_begun_ = false;
  bool has_seen_sample_ = false;
  bool has_seen_frames_ = false;
  Time last_time_ = 0;
  bool begins_at_zero_ = false;
  std::uint64_t timed_samples_ = 0;
  std::uint64_t reversals_ = 0;
  // A line that is a sample if a frame follows.
  std::string bare_line_;
  std::uint64_t bare_line_number_ = 0;

  // The sample whose frames are being read. It points into `line_`.
  std::optional<SampleLine> sample_;
  std::string line_;
  std::string stack_;
  std::string user_stack_;
  // The innermost frame's.
  std::optional<std::uint64_t> address_;
  std::vector<std::pair<std::uint64_t, std::string>> inlined_;
  // Its fields, if another thread has packed them.
  kernel::PackedEvent packed_;
  std::string payload_;

  std::optional<Ahead> ahead_;
  // The line at hand, if another thread has decoded it.
  Ahead::Found decoded_;
};

}  // namespace dtq::perf_script
