// A metadata event is a table of strings, and then a tree of elements as in XML:
//
//   <root><metadata><class id name superType><field name class constantPool dimension>
//     <annotation class value>
#include "runtime/trace/formats/jfr/metadata.h"

#include <array>

#include "runtime/base/input/scanning.h"
#include "runtime/base/look_up.h"
#include "runtime/trace/formats/jfr/bytes.h"

namespace dtq::jfr {
namespace {

using documents::Damage;
using Form = Type::Form;

constexpr const char* broken = "broken metadata";

constexpr auto primitives = std::to_array<std::pair<std::string_view, std::pair<Form, int>>>({
    {"boolean", {Form::byte, 8}},
    {"byte", {Form::byte, 8}},
    {"char", {Form::varint, 16}},
    {"short", {Form::varint, 16}},
    {"int", {Form::varint, 32}},
    {"long", {Form::varint, 64}},
    {"float", {Form::real, 32}},
    {"double", {Form::real, 64}},
    {"java.lang.String", {Form::string, 0}},
});

constexpr auto time_units = std::to_array<std::pair<std::string_view, std::int64_t>>({
    {"NANOSECONDS", 1},
    {"MICROSECONDS", 1'000},
    {"MILLISECONDS", 1'000'000},
    {"SECONDS", 1'000'000'000},
    {"MILLISECONDS_SINCE_EPOCH", 1'000'000},
});

struct Element {
  std::string_view name;
  std::vector<std::pair<std::string_view, std::string_view>> attributes = {};
  std::vector<Element> children = {};

  std::string_view operator[](std::string_view key) const {
    return look_up(attributes, key).value_or("");
  }
  std::uint64_t id(std::string_view key) const {
    const std::optional<Word> number = parse_word((*this)[key]);
    if (!number) {
      throw Damage(broken);
    }
    return *number;
  }
};

Element take_element(std::string_view& bytes, const std::vector<std::string>& strings, int depth) {
  constexpr int max_depth = 16;
  const auto take_text = [&]() -> std::string_view {
    const std::uint64_t place = take_varint(bytes);
    if (place >= strings.size() || depth > max_depth) {
      throw Damage(broken);
    }
    return strings[place];
  };
  Element element = {take_text()};
  for (std::uint64_t count = take_varint(bytes); count > 0; --count) {
    const std::string_view key = take_text();
    element.attributes.emplace_back(key, take_text());
  }
  for (std::uint64_t count = take_varint(bytes); count > 0; --count) {
    element.children.push_back(take_element(bytes, strings, depth + 1));
  }
  return element;
}

// Names are copied, so a long one that is used often must not fill the memory.
std::string name_of(const Element& element) {
  constexpr std::size_t longest = 256;
  return std::string(element["name"].substr(0, longest));
}

Type declare(const Element& element) {
  Type type = {element.id("id"), name_of(element)};
  std::tie(type.form, type.bits) =
      look_up(primitives, type.name).value_or(std::pair(Form::structure, 0));
  type.is_event = element["superType"] == "jdk.jfr.Event";
  return type;
}

void annotate(Member& member, std::string_view annotation, std::string_view value) {
  member.is_unsigned |= annotation == "jdk.jfr.Unsigned";
  if (annotation == "jdk.jfr.Timespan" || annotation == "jdk.jfr.Timestamp") {
    member.is_instant = annotation == "jdk.jfr.Timestamp";
    member.is_in_ticks = value == "TICKS";
    member.nanoseconds = look_up(time_units, value).value_or(0);
  }
}

Member member_of(const Element& field, const Types& types) {
  const auto type = types.find(field.id("class"));
  if (type == types.end()) {
    throw Damage(broken);
  }
  Member member = {.name = name_of(field),
                   .type = &type->second,
                   .is_pooled = !field["constantPool"].empty(),
                   .is_array = parse_word(field["dimension"]).value_or(0) > 0,
                   .is_unsigned = type->second.name == "char"};
  for (const Element& child : field.children) {
    if (const auto annotation =
            child.name == "annotation" ? types.find(child.id("class")) : types.end();
        annotation != types.end()) {
      annotate(member, annotation->second.name, child["value"]);
    }
  }
  return member;
}

// A member may be of a type that comes later.
Types types_of(const Element& metadata) {
  Types types;
  for (const Element& element : metadata.children) {
    if (element.name == "class" && !types.emplace(element.id("id"), declare(element)).second) {
      throw Damage(broken);
    }
  }
  for (const Element& element : metadata.children) {
    for (const Element& child : element.children) {
      if (element.name == "class" && child.name == "field") {
        types[element.id("id")].members.push_back(member_of(child, types));
      }
    }
  }
  return types;
}

}  // namespace

Types read_metadata(std::string_view event) {
  // Its time, its duration and its own id.
  for (int i = 0; i < 3; ++i) {
    take_varint(event);
  }
  std::vector<std::string> strings;
  for (std::uint64_t count = take_varint(event); count > 0; --count) {
    strings.push_back(take_string(event));
  }
  const Element root = take_element(event, strings, 0);
  for (const Element& child : root.children) {
    if (child.name == "metadata") {
      return types_of(child);
    }
  }
  throw Damage(broken);
}

}  // namespace dtq::jfr
