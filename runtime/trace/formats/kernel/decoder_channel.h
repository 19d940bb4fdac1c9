// How a decoder's process hands events to dtq's; see decoder_process.h. A message is its length,
// some encoded events, and all that has been learnt and reported since the message before.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::kernel {

using MessageLength = std::uint64_t;

class Sender {
 public:
  // The most that a library may compute between one message and the next. Past it, it is taken to
  // be going round in circles.
  static constexpr int max_silent_seconds = 30;

  // Of the contents, the types, `info` and `kernel_symbols` are sent.
  Sender(int fd, Contents& contents);
  Sender(const Sender&) = delete;
  Sender& operator=(const Sender&) = delete;

  Contents& contents() { return *contents_; }
  EventWriter& writer() { return writer_; }
  void report_loss(Loss kind, std::string_view cause, std::uint64_t count);
  // Comes after each of the library's records.
  void end_record();
  // Sends the last message. `failure` is empty if all was read.
  void finish(std::string_view failure) { send(failure); }

 private:
  void send(std::optional<std::string_view> failure);

  int fd_;
  Contents* contents_;
  TraceReport report_;
  EventWriter writer_;
  EventBlock events_;
  std::size_t records_ = 0;
  std::uint64_t events_sent_ = 0;
  std::uint64_t version_sent_ = 0;
  std::string message_;
};

// Acts on a message without its length, which must be aligned as a word is. Of the last one it
// gives the failure. Throws Error if it makes no sense.
std::optional<std::string> receive(std::string_view message, Contents& contents,
                                   TraceReport& report, EventBlock& events);

}  // namespace dtq::kernel
