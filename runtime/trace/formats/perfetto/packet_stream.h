#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/perfetto/packet.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::perfetto {

// Goes through the packets of a trace, and of the compressed packets among them.
class PacketStream {
 public:
  static constexpr std::uint64_t max_packet = std::uint64_t{64} << 20;

  // Nothing that begins at `end` or later is read.
  PacketStream(Input& input, std::uint64_t end, TraceReport& report)
      : input_(&input), end_(end), report_(&report) {}

  // Nothing at the end. The packet lasts until the next call.
  std::optional<Packet> next();

  // Of the packet, or of the compressed one that holds it.
  records::Place place() const { return {"byte", start_}; }
  // Goes up whenever an unknown number of packets is skipped, which could be of any sequence.
  std::uint64_t breaks() const { return breaks_; }

 private:
  std::optional<std::string_view> next_of_file();
  std::string_view next_of_batch();
  void unpack(const Packet& packet);
  void find_marker();
  void lose(Loss kind, std::string_view cause, std::uint64_t count);

  Input* input_;
  std::uint64_t end_;
  TraceReport* report_;
  std::uint64_t start_ = 0;
  std::uint64_t breaks_ = 0;
  // What a compressed packet has held, and the part of that which is still to be read.
  std::string buffer_;
  std::string_view batch_;
  std::uint64_t unpacked_ = 0;
};

}  // namespace dtq::perfetto
