#include "runtime/trace/formats/jfr/chunk.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace dtq::jfr {
namespace {

using documents::Damage;
using Form = Type::Form;

constexpr std::size_t header_size = 68;
constexpr std::uint64_t max_chunk_size = std::uint64_t{1} << 30;
constexpr std::uint64_t metadata_type = 0;
constexpr std::uint64_t checkpoint_type = 1;
constexpr Word most = std::numeric_limits<Word>::max();
constexpr Word least = std::numeric_limits<Word>::min();

// The header's numbers, which follow the magic and two halves of a version.
enum HeaderWord : std::uint8_t {
  chunk_size,
  last_checkpoint,
  metadata_offset,
  start_time,
  length_of_time,
  start_ticks,
  ticks_a_second,
};

std::uint64_t header_word(std::string_view chunk, HeaderWord word) {
  chunk.remove_prefix(sizeof(Word) * (1 + word));
  return take_big_endian(chunk, sizeof(Word));
}

// Gives the event's type, and its bytes after that. Its size counts itself.
std::pair<std::uint64_t, std::string_view> take_event(std::string_view& events) {
  std::string_view after_size = events;
  const std::uint64_t size = take_varint(after_size);
  if (size == 0 || size > events.size()) {
    throw Damage("an event of an impossible size");
  }
  std::string_view event = take_bytes(events, size);
  take_varint(event);
  const std::uint64_t type = take_varint(event);
  return {type, event};
}

}  // namespace

std::string_view read_chunk(Input& input) {
  constexpr const char* cut_off = "the file ends within a chunk";
  if (!input.fill(header_size)) {
    return input.window().empty() ? "" : throw documents::Cut(cut_off);
  }
  std::string_view header = input.window();
  if (take_bytes(header, magic.size()) != magic) {
    throw Damage("not the start of a chunk");
  }
  if (const std::uint64_t version = take_big_endian(header, 2); version != 1 && version != 2) {
    throw Damage(version == 0 ? "the format of Oracle's JDK 7 and 8, which dtq does not read"
                              : "a chunk of another version of the format than 1 or 2");
  }
  const std::uint64_t size = header_word(input.window(), chunk_size);
  if (size < header_size || header_word(input.window(), metadata_offset) == 0) {
    throw documents::Cut("a chunk that was never finished");
  }
  if (size > max_chunk_size) {
    throw Damage("a chunk of over 1 GiB");
  }
  if (!input.fill(size)) {
    throw documents::Cut(cut_off);
  }
  const std::string_view chunk = input.window().substr(0, size);
  input.consume(size);
  return chunk;
}

Chunk::Chunk(std::string_view bytes)
    : bytes_(bytes),
      start_time_(static_cast<Word>(header_word(bytes, start_time))),
      start_ticks_(static_cast<Word>(header_word(bytes, start_ticks))),
      ticks_a_second_(static_cast<Word>(header_word(bytes, ticks_a_second))) {
  const std::uint64_t offset = header_word(bytes, metadata_offset);
  if (ticks_a_second_ <= 0 || offset >= bytes.size()) {
    throw Damage("a chunk with a broken header");
  }
  std::string_view rest = bytes.substr(offset);
  types_ = read_metadata(take_event(rest).second);
  for (rest = bytes.substr(header_size); !rest.empty();) {
    const auto [type, event] = take_event(rest);
    if (type == checkpoint_type) {
      read_checkpoint(event);
    } else if (type != metadata_type) {
      add_event(type, event);
    }
  }
}

// As in the JDK, the first value of a key in the file is the one that counts.
void Chunk::read_checkpoint(std::string_view event) {
  // Its time, its duration, the way to the checkpoint before it, and its kind.
  for (int i = 0; i < 3; ++i) {
    take_varint(event);
  }
  take_byte(event);
  for (std::uint64_t pools = take_varint(event); pools > 0; --pools) {
    const auto type = types_.find(take_varint(event));
    if (type == types_.end()) {
      throw Damage("constants of no known type");
    }
    for (std::uint64_t count = take_varint(event); count > 0; --count) {
      const std::uint64_t key = take_varint(event);
      constants_.try_emplace({type->first, key}, event.data());
      skip(event, type->second, 0);
    }
  }
}

// Every event begins with its start in ticks, and most go on with their duration.
void Chunk::add_event(std::uint64_t type, std::string_view bytes) {
  const auto found = types_.find(type);
  if (found == types_.end() || !found->second.is_event || bytes.empty()) {
    ++damaged_events_;
    return;
  }
  const std::vector<Member>& members = found->second.members;
  const Value value = {&found->second, bytes};
  Wide ticks = static_cast<Word>(take_varint(bytes));
  if (members.size() > 1 && members[1].name == "duration") {
    ticks += std::max<Word>(static_cast<Word>(take_varint(bytes)), 0);
  }
  events_.push_back({static_cast<Time>(std::clamp<Wide>(time_at(ticks), 0, most)), value});
}

// Each call takes a byte at least, which bounds the work.
void Chunk::skip(std::string_view& bytes, const Type& type, int depth) {
  constexpr int max_depth = 16;
  if (type.form == Form::varint) {
    take_varint(bytes);
  } else if (type.form == Form::string) {
    skip_string(bytes);
  } else if (type.form != Form::structure) {
    take_bytes(bytes, type.bits / 8);
  } else if (depth > max_depth || type.members.empty()) {
    throw Damage("a value of an impossible type");
  } else {
    for (const Member& member : type.members) {
      skip(bytes, member, depth + 1);
    }
  }
}

void Chunk::skip(std::string_view& bytes, const Member& member, int depth) {
  for (std::uint64_t count = member.is_array ? take_varint(bytes) : 1; count > 0; --count) {
    skip_one(bytes, member, depth);
  }
}

void Chunk::skip_one(std::string_view& bytes, const Member& member, int depth) {
  if (member.is_pooled) {
    take_varint(bytes);
  } else {
    skip(bytes, *member.type, depth);
  }
}

std::optional<std::size_t> Chunk::find_member(const Value& whole, std::string_view name) {
  for (std::size_t i = 0; whole && i < whole.type->members.size(); ++i) {
    if (whole.type->members[i].name == name) {
      return i;
    }
  }
  return std::nullopt;
}

std::string_view Chunk::bytes_of(const Value& whole, std::size_t index) {
  std::string_view bytes = whole.bytes;
  for (std::size_t i = 0; i < index; ++i) {
    skip(bytes, whole.type->members[i], 0);
  }
  return bytes;
}

Value Chunk::constant(const Type& type, std::uint64_t key) const {
  const auto found = constants_.find({type.id, key});
  return found == constants_.end() ? Value() : Value{&type, {found->second, bytes_.end()}};
}

Value Chunk::value_at(std::string_view bytes, const Member& member) const {
  return member.is_pooled ? constant(*member.type, take_varint(bytes)) : Value{member.type, bytes};
}

Value Chunk::member(const Value& whole, std::size_t index) const {
  if (!whole || index >= whole.type->members.size() || whole.type->members[index].is_array) {
    return {};
  }
  return value_at(bytes_of(whole, index), whole.type->members[index]);
}

Value Chunk::member(const Value& whole, std::string_view name) const {
  const std::optional<std::size_t> index = find_member(whole, name);
  return index ? member(whole, *index) : Value();
}

std::string Chunk::text(const Value& value) const {
  if (!value || value.type->form != Form::string) {
    return "";
  }
  std::string_view bytes = value.bytes;
  if (bytes.starts_with(static_cast<char>(pooled_form))) {
    take_byte(bytes);
    bytes = constant(*value.type, take_varint(bytes)).bytes;
    return bytes.empty() ? "" : take_string(bytes);
  }
  return take_string(bytes);
}

Word Chunk::integer(const Value& value, bool is_unsigned) {
  if (!value || (value.type->form != Form::byte && value.type->form != Form::varint)) {
    return 0;
  }
  std::string_view bytes = value.bytes;
  const int spare_bits = 64 - value.type->bits;
  const std::uint64_t bits =
      (value.type->form == Form::byte ? take_byte(bytes) : take_varint(bytes)) << spare_bits;
  return is_unsigned ? static_cast<Word>(bits >> spare_bits)
                     : static_cast<Word>(bits) >> spare_bits;
}

double Chunk::real(const Value& value) {
  std::string_view bytes = value.bytes;
  const std::uint64_t bits = take_big_endian(bytes, value.type->bits / 8);
  return value.type->bits == 64 ? std::bit_cast<double>(bits)
                                : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

// The least number stands for a time that is not known, and the greatest for ever.
std::optional<Word> Chunk::amount(const Value& value, const Member& member) const {
  const Word number = integer(value, member.is_unsigned);
  if (!member.is_in_ticks && member.nanoseconds == 0) {
    return number;
  }
  if (number == least || number == most) {
    return number == most ? std::optional(most) : std::nullopt;
  }
  Wide time = Wide{number} * member.nanoseconds;
  if (member.is_in_ticks) {
    time = member.is_instant ? time_at(number) : nanoseconds_in(number);
  }
  return static_cast<Word>(std::clamp<Wide>(time, least, most));
}

}  // namespace dtq::jfr
