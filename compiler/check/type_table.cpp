#include "compiler/check/type_table.h"

#include <array>
#include <utility>

namespace dtq {
namespace {

struct Integer {
  const char* name;
  std::size_t size;
  bool is_signed;
};

constexpr auto integers = std::to_array<Integer>({
    {"char", 1, true},
    {"signed char", 1, true},
    {"unsigned char", 1, false},
    {"short", 2, true},
    {"unsigned short", 2, false},
    {"int", 4, true},
    {"unsigned int", 4, false},
    {"long", 8, true},
    {"unsigned long", 8, false},
    {"long long", 8, true},
    {"unsigned long long", 8, false},
});

struct Typedefs {
  const char* target;
  std::vector<const char*> names;
};

// D's own, and the plain integers that DTrace finds in the kernel's type information.
std::vector<Typedefs> predefined_typedefs() {
  return {
      {"signed char", {"int8_t", "s8", "__s8"}},
      {"unsigned char", {"uint8_t", "uchar_t", "u_char", "u8", "__u8", "bool", "_Bool"}},
      {"_stack", {"dt_stack_t"}},
      {"short", {"int16_t", "s16", "__s16"}},
      {"unsigned short",
       {"uint16_t", "ushort_t", "ushort", "u_short", "u16", "__u16", "in_port_t"}},
      {"int", {"int32_t", "s32", "__s32", "pid_t", "id_t", "processorid_t", "boolean_t"}},
      {"unsigned int",
       {"uint32_t", "uint_t", "uint", "u_int", "u32", "__u32", "uid_t", "gid_t", "mode_t", "dev_t",
        "ipaddr_t", "in_addr_t", "socklen_t"}},
      {"long", {"int64_t", "intptr_t", "ptrdiff_t", "ssize_t", "off_t", "time_t", "clock_t"}},
      {"unsigned long", {"uint64_t", "ulong_t", "ulong", "u_long", "uintptr_t", "size_t", "ino_t"}},
      {"long long", {"longlong_t", "s64", "__s64", "loff_t", "hrtime_t"}},
      {"unsigned long long", {"u_longlong_t", "u64", "__u64"}},
  };
}

}  // namespace

TypeTable::TypeTable(std::size_t string_size) {
  named_["void"] = add({.name = "void"});
  for (const auto& [name, size, is_signed] : integers) {
    named_[name] = add({TypeKind::integer, name, size, size, is_signed});
  }
  for (const auto& [name, size] : {std::pair{"float", 4U}, {"double", 8U}, {"long double", 16U}}) {
    named_[name] = add({TypeKind::floating, name, size, size});
  }
  named_["string"] = add({TypeKind::string, "string", string_size, 1});
  // The scanner does not know these names as types. A script writes dt_stack_t for the first.
  for (const auto& [name, text] : {std::pair{"_stack", Text::stack}, {"_symaddr", Text::symbol}}) {
    named_[name] = add({.kind = TypeKind::string, .name = name, .size = string_size, .text = text});
  }
  for (const Typedefs& group : predefined_typedefs()) {
    for (const char* name : group.names) {
      add_typedef(name, find(group.target));
    }
  }
}

std::set<std::string, std::less<>> TypeTable::predefined_names() {
  std::set<std::string, std::less<>> names;
  for (const Typedefs& group : predefined_typedefs()) {
    names.insert(group.names.begin(), group.names.end());
  }
  return names;
}

Type TypeTable::add(TypeInfo info) {
  return Type(&infos_.emplace_back(std::move(info)));
}

Type TypeTable::find(std::string_view name) const {
  const auto found = named_.find(name);
  return found == named_.end() ? Type() : found->second;
}

Type TypeTable::operator[](std::string_view name) {
  if (!name.ends_with(" *")) {
    return find(name);
  }
  name.remove_suffix(2);
  if (!find(name)) {
    add_tagged(TypeKind::record, std::string(name));
  }
  return pointer_to(find(name));
}

Type TypeTable::pointer_to(Type target) {
  return add({.kind = TypeKind::pointer, .size = 8, .alignment = 8, .element = target});
}

Type TypeTable::array_of(Type element, std::size_t count) {
  return add({.kind = TypeKind::array,
              .size = element->size * count,
              .alignment = element->alignment,
              .element = element,
              .count = count});
}

Type TypeTable::function_returning(Type result) {
  return add({.kind = TypeKind::function, .element = result});
}

void TypeTable::add_typedef(const std::string& name, Type target) {
  named_[name] = Type(target.info(), &aliases_.emplace_back(name));
}

TypeInfo& TypeTable::add_tagged(TypeKind kind, const std::string& name) {
  TypeInfo& info = infos_.emplace_back(TypeInfo{.kind = kind, .name = name});
  info.is_union = name.starts_with("union");
  if (name.find(' ') != std::string::npos) {
    named_[name] = Type(&info);
    tagged_[name] = &info;
  }
  return info;
}

TypeInfo* TypeTable::find_tagged(const std::string& name) {
  const auto found = tagged_.find(name);
  return found == tagged_.end() ? nullptr : found->second;
}

Type TypeTable::with_room(Type type) {
  if (type->size == sizeof(Word)) {
    return type;
  }
  Type& roomy = with_room_[type.name()];
  if (!roomy || roomy->nominal.info() != type.info()) {
    roomy = add({.kind = TypeKind::integer,
                 .name = type.name(),
                 .size = sizeof(Word),
                 .alignment = sizeof(Word),
                 .is_signed = true,
                 .nominal = type});
  }
  return roomy;
}

Type TypeTable::promote(Type left, Type right) {
  if (left->nominal || right->nominal) {
    return with_room(promote(left.nominal(), right.nominal()));
  }
  const auto rank = [](Type type) { return (type->size * 2) + (type->is_signed ? 0 : 1); };
  const Type wider = rank(right) > rank(left) ? right : left;
  return wider->enumerators.empty() ? wider : find("int");
}

bool are_compatible(Type left, Type right) {
  left = left.nominal();
  right = right.nominal();
  if (left.info() == right.info()) {
    return true;
  }
  if (left->kind != right->kind || left->size != right->size) {
    return false;
  }
  if (left.is_string()) {
    return left.is_stack() == right.is_stack();
  }
  if (left.is_integer()) {
    return left->is_signed == right->is_signed;
  }
  return left->element && are_compatible(left->element, right->element);
}

}  // namespace dtq
