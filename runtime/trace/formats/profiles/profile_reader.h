// What the readers of files that hold only a profile share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/trace/formats/profiles/sample_writer.h"
#include "runtime/trace/model/reader.h"

namespace dtq::profiles {

class ProfileReader : public Reader, public EventDecoder {
 public:
  EventDecoder& decoder() final { return *this; }
  std::string advice(std::string_view missing) const final;
  void start(const CapturePlan& plan) final { writer_.start(plan); }
  ReadStatus decode(EventBlock& events, std::uint64_t until) final;

 protected:
  ProfileReader(Input input, const SourceContext& context, std::string format);

  // Its events then wait to be put in order, except as far as EventBlock::complete_until() says.
  void set_timed();
  // Adds the events of the next record. False if there is none.
  virtual bool read_next(EventBlock& events) = 0;

  Input& source() { return input_; }
  TraceReport& report() { return *report_; }
  SampleWriter& writer() { return writer_; }

 private:
  Input input_;
  TraceReport* report_;
  SampleWriter writer_;
};

}  // namespace dtq::profiles
