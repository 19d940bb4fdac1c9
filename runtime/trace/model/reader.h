// A reader turns one format's bytes into events, and does nothing else. docs/architecture.md shows
// how to write one.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/discovery.h"
#include "runtime/base/input/input.h"
#include "runtime/base/look_up.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq {

// The part of a reader that goes through the bytes. To decode a later block on another thread, the
// pipeline takes a copy of it. A copy's events count only if neither it nor the original has learnt
// anything since the copy was made; otherwise the original decodes that block in its turn. So a
// decoder has one way to read a record, and threads cannot change what it makes of one.
class EventDecoder {
 public:
  // Without an input, all the decoding is the reader's own affair.
  explicit EventDecoder(Input* input = nullptr) : input_(input) {}
  virtual ~EventDecoder() = default;

  Input* input() const { return input_; }

  // Adds the events of the next record, and perhaps of more that begin before the offset `until`.
  // Whatever it skips goes into the report. Says `pending` as Input::await_more() does.
  virtual ReadStatus decode(EventBlock& events, std::uint64_t until) = 0;

  // Null if it cannot be copied. The copy must change nothing that the original can see.
  virtual std::unique_ptr<EventDecoder> copy(Input& /*input*/, TraceReport& /*report*/) const {
    return nullptr;
  }
  // Goes up whenever it learns something that bears on later records, or needs an earlier one.
  virtual std::uint64_t lessons() const { return 0; }
  // A guess at the part of a block that is whole records. By default those are its lines. It runs
  // on any thread, and so may use nothing that changes.
  virtual std::string_view find_records(std::string_view block) const;
  // The input stands where find_records() would have a record begin or end.
  virtual void end_record(EventBlock& /*events*/) {}
  // A copy has decoded the records that come next. False if they must be decoded again.
  virtual bool follow(const EventDecoder& /*copy*/, const EventBlock& /*events*/) { return true; }

  // The pipe has used up Contents::patience: adds what has waited long enough for later records.
  virtual void rest(EventBlock& /*events*/, bool /*is_silent*/) {}

 private:
  Input* input_;
};

class Reader : public Discovery {
 public:
  Contents contents;

  virtual EventDecoder& decoder() = 0;
  // The pipe that it reads, if that is what makes its decoder say `pending`.
  virtual const Input* stream() {
    const Input* input = decoder().input();
    return input != nullptr && input->is_stream() ? input : nullptr;
  }

  // As in Source.
  virtual std::string advice(std::string_view missing) const {
    return std::string(look_up(contents.advice, missing).value_or(""));
  }
  // The wants in `contents` are now those of the script. A trace that `is_learned` is decoded
  // before this, and any other only after it.
  virtual void start(const CapturePlan& /*plan*/) {}
  // Tells what the trace lacks of what the script has asked for: once when the first events have
  // fired, since the script may exit, and again after the last.
  virtual void explain(ProbeFilter& /*filter*/, bool /*has_ended*/) {}
};

// One kind of trace. Each folder under formats/ defines one, and pipeline/formats.cpp lists them.
struct Format {
  std::string_view name;
  // Judges by the first bytes of the content. On a pipe it is asked again as more of them arrive;
  // `is_whole` says that no more will be offered.
  bool (*recognises)(std::string_view head, bool is_whole);
  // Nothing of the input has been consumed.
  std::unique_ptr<Reader> (*open)(Input input, const SourceContext& context);
  // For a format whose traces can be folders. Gives nothing if the folder is not one of them.
  std::unique_ptr<Reader> (*open_folder)(const std::string& path,
                                         const SourceContext& context) = nullptr;
};

}  // namespace dtq
