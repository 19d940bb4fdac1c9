#include "runtime/trace/formats/perfetto/packet_stream.h"

#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/perfetto/message.h"

namespace dtq::perfetto {
namespace {

constexpr std::size_t max_header = 11;
// The service ends a packet with these bytes now and then, for readers that have lost their place.
constexpr std::string_view marker =
    "\x82\x47\x7a\x76\xb2\x8d\x42\xba\x81\xdc\x33\x32\x6d\x57\xa0\x79";

// Gives the size of the packet that follows. Nothing if the bytes are no whole header.
std::optional<std::uint64_t> take_header(std::string_view& bytes) {
  try {
    return take(bytes, "\n") ? std::optional(take_varint(bytes)) : std::nullopt;
  } catch (const Damage&) {
    return std::nullopt;
  }
}

// Gives the size. Nothing if the buffer is too small.
std::optional<std::size_t> decompress(const Packet& packet, std::string& buffer) {
  if (packet.kind == PacketKind::zstd_packets) {
    const std::size_t size =
        ZSTD_decompress(buffer.data(), buffer.size(), packet.data.data(), packet.data.size());
    if (ZSTD_isError(size) != 0 && ZSTD_getErrorCode(size) != ZSTD_error_dstSize_tooSmall) {
      throw Damage("compressed packets that are corrupt");
    }
    return ZSTD_isError(size) == 0 ? std::optional(size) : std::nullopt;
  }
  uLongf size = buffer.size();
  const int status =
      uncompress(reinterpret_cast<Bytef*>(buffer.data()), &size,
                 reinterpret_cast<const Bytef*>(packet.data.data()), packet.data.size());
  if (status != Z_OK && status != Z_BUF_ERROR) {
    throw Damage("compressed packets that are corrupt");
  }
  return status == Z_OK ? std::optional(size) : std::nullopt;
}

}  // namespace

void PacketStream::lose(Loss kind, std::string_view cause, std::uint64_t count) {
  report_->add_loss(kind, input_->name(), place().text(), cause, count);
  breaks_ += count == 0 ? 1 : 0;
}

void PacketStream::find_marker() {
  while (input_->fill(marker.size())) {
    const std::string_view window = input_->window();
    if (const std::size_t at = window.find(marker); at != std::string_view::npos) {
      input_->consume(at + marker.size());
      return;
    }
    input_->consume(window.size() - marker.size() + 1);
  }
  input_->consume(input_->window().size());
}

std::optional<std::string_view> PacketStream::next_of_file() {
  while (input_->offset() < end_ && input_->fill(1)) {
    start_ = input_->offset();
    const bool is_near_end = !input_->fill(max_header);
    std::string_view rest = input_->window();
    const std::optional<std::uint64_t> size = take_header(rest);
    const std::size_t header = input_->window().size() - rest.size();
    if (size && *size <= max_packet && input_->fill(header + *size)) {
      const std::string_view bytes = input_->window().substr(header, *size);
      input_->consume(header + *size);
      return bytes;
    }
    const bool is_cut = size ? *size <= max_packet && !contains(input_->window(), marker)
                             : is_near_end && header != 0;
    if (!is_cut) {
      lose(Loss::records_damaged, "bytes that are no packet", 0);
    } else if (!input_->was_stopped() && !input_->damage()) {
      lose(Loss::input_truncated, "it ends in the middle of a packet", 1);
    }
    find_marker();
  }
  return std::nullopt;
}

std::string_view PacketStream::next_of_batch() {
  std::string_view rest = std::exchange(batch_, {});
  const std::optional<std::uint64_t> size = take_header(rest);
  if (!size || *size > rest.size()) {
    throw Damage("compressed packets that are corrupt");
  }
  batch_ = rest.substr(*size);
  return rest.substr(0, *size);
}

void PacketStream::unpack(const Packet& packet) {
  constexpr std::size_t usual_size = std::size_t{4} << 20;
  buffer_.resize(std::max(buffer_.size(), usual_size));
  std::optional<std::size_t> size = decompress(packet, buffer_);
  for (; !size && buffer_.size() < max_packet; size = decompress(packet, buffer_)) {
    buffer_.resize(2 * buffer_.size());
  }
  unpacked_ += size.value_or(max_packet);
  if (unpacked_ > Input::always_unpacked && unpacked_ / Input::max_expansion > input_->offset()) {
    throw Error(fmt::format("the packets of {} unpack to over {} times their size", input_->name(),
                            Input::max_expansion));
  }
  if (!size) {
    throw Damage(fmt::format("compressed packets of over {} MiB", max_packet >> 20));
  }
  batch_ = {buffer_.data(), *size};
}

std::optional<Packet> PacketStream::next() {
  while (true) {
    // How many packets damage would cost, or 0 for an unknown number.
    std::uint64_t at_stake = 0;
    try {
      const bool is_in_batch = !batch_.empty();
      const std::optional<std::string_view> bytes = is_in_batch ? next_of_batch() : next_of_file();
      if (!bytes) {
        return std::nullopt;
      }
      at_stake = 1;
      const Packet packet = Packet::parse(*bytes);
      at_stake = 0;
      if (packet.kind != PacketKind::deflated_packets && packet.kind != PacketKind::zstd_packets) {
        return packet;
      }
      if (is_in_batch) {
        throw Damage("packets that are compressed twice");
      }
      unpack(packet);
    } catch (const Damage& damage) {
      lose(Loss::records_damaged, damage.what(), at_stake);
    }
  }
}

}  // namespace dtq::perfetto
