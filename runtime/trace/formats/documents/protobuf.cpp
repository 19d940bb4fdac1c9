#include "runtime/trace/formats/documents/protobuf.h"

namespace dtq::documents {
namespace {

// Of a key and a varint.
constexpr std::size_t longest_start = 20;
constexpr std::uint64_t longest_field = std::uint64_t{1} << 30;

// Takes a field without its bytes, and gives their size as its number.
ProtoField take_start(std::string_view& rest) {
  protozero::pbf_reader reader(rest.data(), rest.size());
  reader.next();
  ProtoField field = {reader.tag(), reader.wire_type()};
  if (field.has_bytes()) {
    const char* next = reader.data().data();
    field.number = protozero::decode_varint(&next, rest.end());
    rest = {next, rest.end()};
  } else {
    field = take_field(reader);
    rest = {reader.data().data(), rest.end()};
  }
  return field;
}

}  // namespace

std::optional<ProtoField> take_from_head(std::string_view& head, bool& is_cut) {
  is_cut = head.empty();
  if (is_cut) {
    return std::nullopt;
  }
  try {
    ProtoField field = take_start(head);
    if (field.has_bytes()) {
      is_cut = field.number > head.size();
      field.bytes = head.substr(0, std::exchange(field.number, 0));
      head.remove_prefix(field.bytes.size());
    }
    return field;
  } catch (const protozero::end_of_buffer_exception&) {
    is_cut = true;
    return std::nullopt;
  } catch (const protozero::exception&) {
    return std::nullopt;
  }
}

std::optional<ProtoField> read_field(Input& input) {
  constexpr const char* cut_off = "the file ends within a protobuf field";
  if (!input.fill(longest_start) && input.window().empty()) {
    return std::nullopt;
  }
  std::string_view rest = input.window();
  ProtoField field;
  try {
    field = take_start(rest);
  } catch (const protozero::end_of_buffer_exception&) {
    throw Cut(cut_off);
  } catch (const protozero::exception&) {
    throw Damage(broken_message);
  }
  const std::size_t start = input.window().size() - rest.size();
  const std::uint64_t size = field.has_bytes() ? std::exchange(field.number, 0) : 0;
  if (size > longest_field) {
    throw Damage("a protobuf field of over 1 GiB");
  }
  if (!input.fill(start + size)) {
    throw Cut(cut_off);
  }
  field.bytes = input.window().substr(start, size);
  input.consume(start + size);
  return field;
}

}  // namespace dtq::documents
