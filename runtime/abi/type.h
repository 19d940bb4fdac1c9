// D's types. The checker builds them; the engine needs them to lay out what a script prints.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/word.h"

namespace dtq {

struct TypeInfo;

enum class TypeKind : std::uint8_t {
  nothing,  // void
  integer,  // enumerations too
  floating,
  pointer,
  array,
  string,
  record,  // a struct or a union
  function,
};

// Stacks and the names of addresses are strings, but are not cut to `strsize`, and are printed in
// ways of their own.
enum class Text : std::uint8_t { plain, stack, symbol };

// A cheap handle. A typedef shares its target's TypeInfo and differs only in name.
class Type {
 public:
  Type() = default;
  explicit Type(const TypeInfo* info, const std::string* alias = nullptr)
      : info_(info), alias_(alias) {}

  const TypeInfo* operator->() const { return info_; }
  const TypeInfo* info() const { return info_; }
  explicit operator bool() const { return info_ != nullptr; }

  // As C writes it: "uint64_t", "struct point *", "char [16]".
  std::string name() const;

  bool is(TypeKind kind) const;
  bool is_integer() const { return is(TypeKind::integer); }
  bool is_real() const { return is(TypeKind::floating); }
  bool is_number() const { return is_integer() || is_real(); }
  bool is_string() const { return is(TypeKind::string); }
  bool is_stack() const;
  bool is_symbol() const;
  bool is_scalar() const { return is_integer() || is(TypeKind::pointer); }
  bool is_pointer_or_array() const { return is(TypeKind::pointer) || is(TypeKind::array); }
  // Lives in memory as bytes, where any other value fits in a Word.
  bool is_composite() const { return is(TypeKind::record) || is(TypeKind::array); }
  // A string, or a pointer to or an array of char.
  bool is_text() const;

  // Itself, unless it has another as its nominal type.
  Type nominal() const;
  // The type whose layout a value is printed in.
  Type shown_for(Word value) const;

 private:
  const TypeInfo* info_ = nullptr;
  const std::string* alias_ = nullptr;
};

struct Member {
  std::string name;
  Type type;
  std::size_t offset = 0;
  // A bit-field takes `bit_width` bits of the `type`-sized unit at `offset`, from `bit_offset` up.
  unsigned bit_offset = 0;
  unsigned bit_width = 0;
};

struct TypeInfo {
  TypeKind kind = TypeKind::nothing;
  // Empty for pointers, arrays and functions, whose names derive from `element`.
  std::string name = {};
  // 0 for void, functions and records that are not defined yet.
  std::size_t size = 0;
  std::size_t alignment = 1;
  bool is_signed = false;
  bool is_union = false;
  Text text = Text::plain;
  // What a pointer points to, an array holds or a function returns.
  Type element = {};
  std::size_t count = 0;
  std::vector<Member> members = {};
  std::vector<std::pair<std::string, Word>> enumerators = {};
  // Where DTrace would give a result or an undeclared variable a narrow type, and wrap its value
  // around, it has a signed type of 64 bits. That passes for the narrow one while the value fits.
  Type nominal = {};

  const Member* find_member(std::string_view wanted) const;
};

inline bool Type::is(TypeKind kind) const {
  return info_->kind == kind;
}

inline bool Type::is_stack() const {
  return info_->text == Text::stack;
}

inline bool Type::is_symbol() const {
  return info_->text == Text::symbol;
}

// Keeps the low `bits` bits of a value and extends them to a whole Word again.
constexpr Word extend(Word value, std::size_t bits, bool is_signed) {
  if (bits >= 64) {
    return value;
  }
  const std::uint64_t raised = static_cast<std::uint64_t>(value) << (64 - bits);
  return is_signed ? static_cast<Word>(raised) >> (64 - bits)
                   : static_cast<Word>(raised >> (64 - bits));
}

// The value as an object of an integer type would hold it.
inline Word wrap_to(Type type, Word value) {
  return extend(value, type->size * 8, type->is_signed);
}

inline Type Type::nominal() const {
  return info_->nominal ? info_->nominal : *this;
}

inline Type Type::shown_for(Word value) const {
  return info_->nominal && wrap_to(info_->nominal, value) == value ? info_->nominal : *this;
}

}  // namespace dtq
