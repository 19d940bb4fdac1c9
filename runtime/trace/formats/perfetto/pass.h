#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/perfetto/clocks.h"
#include "runtime/trace/formats/perfetto/message.h"
#include "runtime/trace/formats/perfetto/omissions.h"
#include "runtime/trace/formats/perfetto/packet.h"
#include "runtime/trace/formats/perfetto/packet_stream.h"
#include "runtime/trace/formats/perfetto/sequence.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::perfetto {

// One reading of a trace from its start, which follows each packet's sequence.
class Pass {
 public:
  // Where damage is told: to the packets that hold events, and to all else.
  struct Reports {
    TraceReport& of_events;
    TraceReport& of_rest;
  };

  // Nothing that begins at `end` or later is read.
  Pass(Input& input, std::uint64_t end, const Clocks& clocks, Reports reports)
      : input_(&input),
        packets_(input, end, reports.of_rest),
        clocks_(&clocks),
        reports_(reports) {}

  // Calls `visit(packet, sequence)` for the next packet, if that can be understood. The visit may
  // throw Damage. False at the end.
  template <typename Visit>
  bool read_packet(Visit visit) {
    const std::optional<Packet> packet = packets_.next();
    try {
      if (Sequence* sequence = packet ? enter(*packet) : nullptr) {
        visit(*packet, *sequence);
      }
    } catch (const Damage& damage) {
      skip(*packet, damage.what());
    }
    return packet.has_value();
  }

  records::Place place() const { return packets_.place(); }
  // It has the packets that were not visited, and its owner may add more.
  Omissions& omissions() { return omissions_; }

 private:
  Sequence* enter(const Packet& packet);
  void skip(const Packet& packet, std::string_view cause);

  const Input* input_;
  PacketStream packets_;
  const Clocks* clocks_;
  Reports reports_;
  Omissions omissions_;
  // That of the first packet.
  std::optional<std::uint32_t> machine_;
  // By id.
  boost::unordered_flat_map<std::uint32_t, Sequence> sequences_;
};

}  // namespace dtq::perfetto
