// Structs, unions and enumerations, laid out by the System V rules for x86-64 and AArch64.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/check/checker.h"

namespace dtq {
namespace {

std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

class RecordLayout {
 public:
  explicit RecordLayout(bool is_union) : is_union_(is_union) {}

  // A member without a name is padding, or a record whose own members become ours.
  void add(Member member, const Location& where) {
    place(member);
    if (!member.name.empty()) {
      add_named(std::move(member), where);
      return;
    }
    for (Member inner : member.type->members) {
      inner.offset += member.offset;
      add_named(std::move(inner), where);
    }
  }

  // An unnamed bit-field of no width.
  void end_unit(Type type) { end_bit_ = round_up(end_bit_, type->alignment * 8); }

  void complete(TypeInfo& record) {
    record.alignment = alignment_;
    record.size = round_up(end_bit_, alignment_ * 8) / 8;
    record.members = std::move(members_);
  }

 private:
  void place(Member& member) {
    const std::size_t unit = member.type->alignment * 8;
    const std::size_t width = member.bit_width > 0 ? member.bit_width : member.type->size * 8;
    std::size_t bit = is_union_ ? 0 : end_bit_;
    if (member.bit_width == 0 || (bit % unit) + width > unit) {
      bit = round_up(bit, unit);
    }
    member.offset = bit / unit * member.type->alignment;
    member.bit_offset = bit % unit;
    end_bit_ = std::max(end_bit_, bit + width);
    if (!member.name.empty() || member.bit_width == 0) {
      alignment_ = std::max(alignment_, member.type->alignment);
    }
  }

  void add_named(Member member, const Location& where) {
    if (!names_.insert(member.name).second) {
      fail(where, fmt::format("there is already a member `{}`", member.name));
    }
    members_.push_back(std::move(member));
  }

  bool is_union_;
  std::size_t end_bit_ = 0;
  std::size_t alignment_ = 1;
  std::vector<Member> members_;
  std::set<std::string> names_;
};

}  // namespace

Type Checker::tagged_type(const syntax::Specifier& specifier) {
  const bool is_enum = specifier.word.text == "enum";
  const bool has_body = !specifier.members.empty() || !specifier.enumerators.empty();
  const std::string name = specifier.word.text + (specifier.tag ? " " + specifier.tag->text : "");
  TypeInfo* info = types_->find_tagged(name);
  if (has_body && specifier.tag && !unit_->is_bundled_library && !own_types_.insert(name).second) {
    fail(specifier.tag->location, fmt::format("`{}` is already defined", name));
  }
  if (info == nullptr || (has_body && info->size != 0)) {
    info = &types_->add_tagged(is_enum ? TypeKind::integer : TypeKind::record, name);
  }
  if (is_enum) {
    define_enumeration(*info, specifier);
  } else if (has_body) {
    define_record(*info, specifier);
  }
  return Type(info);
}

void Checker::define_record(TypeInfo& record, const syntax::Specifier& specifier) {
  RecordLayout layout(record.is_union);
  for (const syntax::Declaration& declaration : specifier.members) {
    const Type base = declared_type({declaration.location, declaration.specifiers, {}});
    if (declaration.declarators.empty()) {
      if (!base.is(TypeKind::record) || base->size == 0) {
        fail(declaration.location, "this member lacks a name");
      }
      layout.add({"", base}, declaration.location);
    }
    for (const syntax::Declarator& declarator : declaration.declarators) {
      const Location where = declarator.name ? declarator.name->location : declaration.location;
      const Member member = check_member(declarator, base, where);
      if (declarator.bit_width && member.bit_width == 0) {
        layout.end_unit(member.type);
      } else {
        layout.add(member, where);
      }
    }
  }
  layout.complete(record);
  if (record.size > std::uint64_t{1} << 32) {
    fail(specifier.word.location, fmt::format("this {} is larger than 4 GB", specifier.word.text));
  }
}

Member Checker::check_member(const syntax::Declarator& declarator, Type base,
                             const Location& where) {
  Member member = {declarator.name ? declarator.name->text : "",
                   derived_type(base, declarator.derivations)};
  if (member.type->size == 0 && !member.type.is(TypeKind::array)) {
    fail(where,
         fmt::format("a member cannot have the type `{}`, which has no size", member.type.name()),
         member.type.is(TypeKind::record) ? "define it first, or make the member a pointer" : "");
  }
  if (!declarator.bit_width) {
    if (!declarator.name) {
      fail(where, "this member lacks a name");
    }
    return member;
  }
  if (!member.type.is_integer()) {
    fail(where, "only an integer can be a bit-field");
  }
  const Word width = constant_value(*declarator.bit_width, "a bit-field's width");
  if (width < (declarator.name ? 1 : 0) || std::cmp_greater(width, member.type->size * 8)) {
    fail(declarator.bit_width->location, fmt::format("a bit-field of `{}` has 1 to {} bits",
                                                     member.type.name(), member.type->size * 8));
  }
  member.bit_width = static_cast<unsigned>(width);
  return member;
}

void Checker::define_enumeration(TypeInfo& enumeration, const syntax::Specifier& specifier) {
  if (specifier.enumerators.empty() && enumeration.enumerators.empty()) {
    fail(specifier.tag->location, fmt::format("`{}` is not defined", enumeration.name));
  }
  enumeration.size = int_->size;
  enumeration.alignment = int_->alignment;
  enumeration.is_signed = true;
  Word next = 0;
  for (const syntax::Enumerator& entry : specifier.enumerators) {
    if (entry.value) {
      next = constant_value(*entry.value, "an enumerator's value");
      // Headers write their highest flag as `1u << 31`.
      const Type type = value(*entry.value).type;
      next = type->size == int_->size && !type->is_signed ? wrap_to(int_, next) : next;
    }
    if (!std::in_range<int>(next)) {
      fail(entry.name.location, fmt::format("`{}` does not fit in an int", entry.name.text));
    }
    declare(entry.name, Enumerator{next});
    enumeration.enumerators.emplace_back(entry.name.text, next++);
  }
}

}  // namespace dtq
