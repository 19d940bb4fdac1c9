#include "runtime/trace/live/event_queue.h"

namespace dtq::live {
namespace {

constexpr std::string_view input_name = "live tracing";

template <typename Value>
void append_bytes(std::string& buffer, const Value& value) {
  buffer.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

void encode(std::string& buffer, EventHeader header, std::span<const Word> words,
            std::span<const Part> parts) {
  header.words = static_cast<__u8>(words.size());
  header.parts = static_cast<__u16>(parts.size());
  append_bytes(buffer, header);
  buffer.append(reinterpret_cast<const char*>(words.data()), words.size_bytes());

  std::size_t room = Sorter::max_event_size - sizeof header - words.size_bytes() -
                     (parts.size() * sizeof(PartHeader));
  for (const Part& part : parts) {
    const std::string_view bytes = part.bytes.substr(0, room);
    const std::size_t padded_size = words_for(bytes.size()) * sizeof(Word);
    append_bytes(buffer, PartHeader{part.address, static_cast<__u32>(bytes.size()),
                                    static_cast<__u16>(part.kind),
                                    part.is_cut || bytes.size() < part.bytes.size()});
    buffer += bytes;
    buffer.append(padded_size - bytes.size(), '\0');
    room -= padded_size;
  }
}

std::string_view take_event(std::string_view& buffer) {
  const std::string_view event = buffer.substr(0, Event(buffer).for_each_part([](const Part&) {}));
  buffer.remove_prefix(event.size());
  return event;
}

std::optional<std::string_view> Event::part(PartKind kind) const {
  std::optional<std::string_view> found;
  for_each_part([&](const Part& part) {
    if (part.kind == kind && !found) {
      found = part.bytes;
    }
  });
  return found;
}

void EventQueue::add(const EventHeader& header, std::span<const Word> words,
                     std::span<const Part> parts) {
  buffer_.clear();
  encode(buffer_, header, words, parts);
  add(buffer_);
}

void EventQueue::report_lost(std::uint64_t count, std::string_view cause) {
  report_->add_loss(Loss::events_lost, input_name, "", cause, count);
}

void EventQueue::report_late() {
  report_->add_loss(Loss::events_out_of_order, input_name, "",
                    "the kernel handed them over after later ones");
}

}  // namespace dtq::live
