#include "runtime/trace/formats/strace/pointees.h"

#include <string>

#include "runtime/trace/formats/strace/scanning.h"
#include "runtime/trace/formats/strace/values.h"

namespace dtq::strace {
namespace {

// Together these stay within the room that a stand-in address has.
constexpr std::size_t max_strings = 100;
constexpr std::uint64_t string_room = 1 << 17;

}  // namespace

void add_string_vector(std::string_view text, std::uint64_t address, Batch& batch) {
  if (!take(text, "[")) {
    return;
  }
  std::string pointers;
  LoggedString string;
  for (std::size_t count = 1; count <= max_strings && take_string(text, string); ++count) {
    const bool is_cut = string.is_cut || string.bytes.size() >= string_room;
    string.bytes.resize(is_cut ? std::min<std::size_t>(string.bytes.size(), string_room)
                               : string.bytes.size() + 1);
    batch.add_memory(address + (count * string_room), string.bytes, is_cut);
    append_bytes(address + (count * string_room), pointers);
    take(text, ", ");
  }
  const bool is_whole = text == "]";
  if (is_whole) {
    append_bytes(std::uint64_t{0}, pointers);
  }
  if (!pointers.empty()) {
    batch.add_memory(address, pointers, !is_whole);
  }
}

void add_descriptor_pair(std::string_view text, std::uint64_t address, Batch& batch) {
  if (!take(text, "[") || !take_suffix(text, "]")) {
    return;
  }
  const std::optional<Word> first = evaluate(take_value(text));
  const std::optional<Word> second = evaluate(take_value(text));
  if (first && second) {
    std::string bytes;
    append_bytes(static_cast<std::int32_t>(*first), bytes);
    append_bytes(static_cast<std::int32_t>(*second), bytes);
    batch.add_memory(address, bytes);
  }
}

}  // namespace dtq::strace
