#include "runtime/trace/live/fbt/prototype.h"

#include <bpf/btf.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <span>
#include <utility>

namespace dtq::live::fbt {
namespace {

constexpr std::uint32_t word_bits = 64;

// Without typedefs and qualifiers.
const btf_type* resolved(const btf* types, std::uint32_t id) {
  const btf_type* type = btf__type_by_id(types, id);
  return btf_is_mod(type) || btf_is_typedef(type) ? resolved(types, type->type) : type;
}

// Bytes are `u8`, or lie behind an `unsigned char *`. A file's name is a `const unsigned char *`.
bool is_character(const btf* types, std::uint32_t id, bool may_be_unsigned) {
  const btf_type* type = btf__type_by_id(types, id);
  if (btf_is_mod(type)) {
    return is_character(types, type->type, may_be_unsigned || btf_is_const(type));
  }
  const std::string_view name = btf__name_by_offset(types, type->name_off);
  return name == "char" || (may_be_unsigned && name == "unsigned char");
}

// Takes the next step off a path: "->name", ".name" or "[1]".
std::string_view take_step(std::string_view& path) {
  const std::string_view step = path.substr(0, path.find_first_of("-.[", 2));
  path.remove_prefix(step.size());
  return step;
}

}  // namespace

Word Datum::integer_in(std::string_view bytes) const {
  std::uint64_t all = 0;
  bytes.copy(reinterpret_cast<char*>(&all), size);
  all <<= word_bits - first_bit - bits;
  return is_signed ? static_cast<Word>(all) >> (word_bits - bits)
                   : static_cast<Word>(all >> (word_bits - bits));
}

Prototype::Prototype(KernelTypes& types, std::uint32_t id, bool is_return) : types_(types.get()) {
  const auto add_numbered = [&](const Value& value, const char* name) {
    arguments_.push_back({fmt::format("args[{}]", declarations_.size()), value});
    declarations_.push_back(types.declaration(value.type, name));
  };
  const btf_type* function = btf__type_by_id(types_, id);
  std::int32_t offset = 0;
  for (const btf_param& parameter : std::span(btf_params(function), btf_vlen(function))) {
    const char* name = btf__name_by_offset(types_, parameter.name_off);
    const Value value = {parameter.type, {offset}};
    arguments_.push_back({fmt::format("args->{}", name), value});
    if (!is_return) {
      add_numbered(value, name);
    }
    const auto size = std::max<std::int64_t>(btf__resolve_size(types_, parameter.type), 0);
    offset += static_cast<std::int32_t>(words_for(size) * sizeof(Word));
  }
  if (is_return && function->type != 0) {
    // In DTrace, that is the offset of the instruction that returns.
    declarations_.emplace_back("not available");
    add_numbered({function->type, {offset}}, "");
  }
}

Signature Prototype::signature() const {
  Signature signature = {.argument_types = declarations_};
  for (const auto& [path, value] : arguments_) {
    if (const std::optional<Datum> found = datum(value);
        found && found->type != FieldType::string && path.ends_with(']')) {
      signature.fields.push_back({path, found->type});
    }
  }
  return signature;
}

std::optional<Datum> Prototype::raw_argument(std::size_t index) const {
  const std::optional<Value> value = walk(fmt::format("args[{}]", index));
  if (value && btf_is_composite(resolved(types_, value->type))) {
    const auto size = static_cast<std::uint32_t>(
        std::min<std::size_t>(resolved(types_, value->type)->size, sizeof(Word)));
    return size == 0
               ? std::nullopt
               : std::optional<Datum>({.offsets = value->offsets, .size = size, .bits = size * 8});
  }
  return value ? number(*value) : std::nullopt;
}

std::optional<Datum> Prototype::find(std::string_view path) const {
  const std::optional<Value> value = walk(path);
  return value ? datum(*value) : std::nullopt;
}

std::optional<Prototype::Value> Prototype::walk(std::string_view path) const {
  const auto pick = [](const std::vector<Member>& among, std::string_view name) {
    const auto found = std::ranges::find(among, name, &Member::name);
    return found == among.end() ? std::nullopt : std::optional(found->value);
  };
  std::string root(take_step(path));
  root += take_step(path);
  std::optional<Value> value = pick(arguments_, root);
  while (value && !path.empty()) {
    const std::string_view step = take_step(path);
    if (std::int32_t index = 0; step.starts_with('[')) {
      const bool is_valid =
          std::from_chars(step.data() + 1, step.data() + step.size(), index).ec == std::errc();
      value = is_valid ? element(*value, index) : std::nullopt;
    } else if (step.starts_with("->")) {
      value = element(*value, 0);
      value = value ? pick(members(*value), step.substr(2)) : std::nullopt;
    } else {
      value = pick(members(*value), step.substr(1));
    }
  }
  return value;
}

// Of an array, or where a pointer points. An array that ends a structure may have no length.
std::optional<Prototype::Value> Prototype::element(Value value, std::int32_t index) const {
  const btf_type* type = resolved(types_, value.type);
  if (btf_is_ptr(type)) {
    value.type = type->type;
    value.offsets.push_back(0);
  } else if (btf_is_array(type) && index >= 0 &&
             (btf_array(type)->nelems == 0 || std::cmp_less(index, btf_array(type)->nelems))) {
    value.type = btf_array(type)->type;
  } else {
    return std::nullopt;
  }
  const std::int64_t size = btf__resolve_size(types_, value.type);
  const std::int64_t offset = value.offsets.back() + (size * index);
  constexpr std::int64_t farthest = 1 << 30;
  value.offsets.back() = static_cast<std::int32_t>(offset);
  return size > 0 && std::abs(offset) < farthest ? std::optional(value) : std::nullopt;
}

// Those of a member that has no name count as the record's own.
std::vector<Prototype::Member> Prototype::members(const Value& record) const {
  const btf_type* type = resolved(types_, record.type);
  std::vector<Member> all;
  for (std::uint32_t i = 0; btf_is_composite(type) && i < btf_vlen(type); ++i) {
    const btf_member& member = btf_members(type)[i];
    const std::uint32_t bit = btf_member_bit_offset(type, i);
    Value value = {member.type, record.offsets, bit % 8, btf_member_bitfield_size(type, i)};
    value.offsets.back() += static_cast<std::int32_t>(bit / 8);
    if (member.name_off == 0) {
      std::ranges::move(members(value), std::back_inserter(all));
    } else {
      all.push_back({btf__name_by_offset(types_, member.name_off), std::move(value)});
    }
  }
  return all;
}

std::optional<Datum> Prototype::number(Value value) const {
  const btf_type* type = resolved(types_, value.type);
  if (!btf_is_ptr(type) && !btf_is_int(type) && !btf_is_any_enum(type)) {
    return std::nullopt;
  }
  const std::uint32_t whole = btf_is_ptr(type) ? word_bits : type->size * 8;
  const std::uint32_t bits = value.bits != 0 ? value.bits : whole;
  if (value.first_bit + bits > word_bits) {
    return std::nullopt;
  }
  const bool is_signed =
      btf_is_int(type) ? (btf_int_encoding(type) & BTF_INT_SIGNED) != 0 : btf_kflag(type);
  return Datum{std::move(value.offsets),
               bits == word_bits && !is_signed ? FieldType::uint64 : FieldType::int64,
               (value.first_bit + bits + 7) / 8,
               value.first_bit,
               bits,
               is_signed};
}

std::optional<Datum> Prototype::datum(Value value) const {
  const btf_type* type = resolved(types_, value.type);
  if (btf_is_ptr(type) && is_character(types_, type->type, false)) {
    value.offsets.push_back(0);
    return Datum{std::move(value.offsets), FieldType::string};
  }
  if (btf_is_array(type) && is_character(types_, btf_array(type)->type, true)) {
    return Datum{std::move(value.offsets), FieldType::string, btf_array(type)->nelems};
  }
  return number(std::move(value));
}

std::vector<Field> Prototype::fields_below(const std::string& path) const {
  std::vector<Field> fields;
  if (path == "args") {
    for (const Member& argument : arguments_) {
      list(argument.name, argument.value, fields);
    }
  }
  const std::optional<Value> value = walk(path);
  if (!value) {
    return fields;
  }
  const std::optional<Datum> own = datum(*value);
  if (!own) {
    list(path, *value, fields);
  } else if (const std::optional<Value> target = element(*value, 0);
             target && own->type != FieldType::string) {
    if (btf_is_composite(resolved(types_, target->type))) {
      list_members(path + "->", *target, fields);
    } else {
      list(path + "[0]", *target, fields);
    }
  }
  return fields;
}

void Prototype::list(const std::string& path, const Value& value,
                     std::vector<Field>& fields) const {
  if (const std::optional<Datum> found = datum(value)) {
    fields.push_back({path, found->type});
  } else if (const std::optional<Value> first = element(value, 0)) {
    list(path + "[0]", *first, fields);
  } else {
    list_members(path + ".", value, fields);
  }
}

void Prototype::list_members(const std::string& prefix, const Value& record,
                             std::vector<Field>& fields) const {
  for (const Member& member : members(record)) {
    list(prefix + member.name, member.value, fields);
  }
}

}  // namespace dtq::live::fbt
