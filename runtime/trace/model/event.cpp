#include "runtime/trace/model/event.h"

namespace dtq {

bool begins_with_event(std::string_view bytes) {
  const auto header = Cursor(bytes).read<EventHeader>();
  Cursor cursor(bytes.substr(0, header.size));
  cursor.take(sizeof header + (header.words * sizeof(Word)));
  while (!cursor.rest().empty()) {
    cursor.take(words_for(cursor.read<PartHeader>().size), sizeof(Word));
  }
  return cursor && header.size <= bytes.size();
}

void append_part(std::string& buffer, std::size_t start, const Part& part) {
  buffer.resize(buffer.size() + encoded_size(part));
  put_part(&buffer[start], part);
}

void encode(std::string& buffer, EventHeader header, std::span<const Word> words,
            std::span<const Part> parts) {
  const std::size_t start = buffer.size();
  header.words = static_cast<std::uint8_t>(words.size());
  header.size = sizeof header + words.size_bytes();
  buffer.append(bytes_of(header));
  buffer.append(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  for (const Part& part : parts) {
    append_part(buffer, start, part);
  }
}

}  // namespace dtq
