// field_text(), by which a script's parameter can choose a field. The field may be a number in some
// probes, a string in others, and absent from the rest.
#include <algorithm>

#include "compiler/check/checker.h"
#include "compiler/check/field_use.h"
#include "compiler/check/named_arguments.h"

namespace dtq {
namespace {

// If not, the name is misspelt.
bool has_anywhere(const Catalogue& catalogue, std::string_view path) {
  for (ProbeId probe = begin_probe; probe < catalogue.size(); ++probe) {
    if (catalogue[probe].signature->find(path) != nullptr) {
      return true;
    }
  }
  return false;
}

}  // namespace

const tree::Node& Checker::check_field_text(const Expression& call) {
  const syntax::Name name = literal_argument(call, 1);
  const Location& where = call.location;
  const Node* text = &literal("", where);
  if (name.text.empty() || clause_.is_dead) {
    return *text;
  }
  const bool is_raw = is_implicit_field(name.text);
  const std::string path =
      is_raw || name.text.starts_with("args") ? name.text : "args->" + name.text;
  const auto is_held_as = [&](bool as_string) {
    return std::ranges::any_of(clause_.signatures, [&](const Signature* signature) {
      const Field* field = signature->find(path);
      return field != nullptr && (field->type == FieldType::string) == as_string;
    });
  };
  if (!is_raw) {
    discover_field(path, name.location);
  }
  if (!is_raw && !is_held_as(false) && !is_held_as(true)) {
    if (const Node* argument = named_arguments().read(path, nullptr, where)) {
      const Node& spelt =
          argument->type.is_string() ? *argument : call_subroutine("lltostr", {argument}, where);
      return make(
          {Op::conditional, string_, where, {named_arguments().test_for(*argument), &spelt, text}});
    }
    if (!has_anywhere(environment_.catalogue, path)) {
      as_value(follow_path(path, name.location));  // fails, with the names that there are
    }
    return *text;
  }
  // Live, a program may yet bring a probe in which it is the other.
  const bool may_be_either = !is_raw && environment_.trace && environment_.trace->is_live;
  if (may_be_either || (!is_raw && is_held_as(true))) {
    Node field = {.op = Op::field, .type = string_, .location = where, .name = path};
    const Node& content = make(field);
    field.value = tree::field_use::tested;
    text = &make(
        {Op::conditional, string_, where, {&wrap(Op::retype, int_, make(field)), &content, text}});
  }
  return may_be_either || is_raw || is_held_as(false) ? number_as_text(path, *text) : *text;
}

const tree::Node& Checker::number_as_text(const std::string& path, const Node& otherwise) {
  const Location& where = otherwise.location;
  const auto unless_missing = [&](Type type, std::string_view spell, const Node& instead) {
    Node field = {.op = Op::field, .type = type, .location = where, .name = path};
    const Node& digits = call_subroutine(spell, {&make(field)}, where);
    field.value = tree::field_use::tested;
    return &make({Op::conditional,
                  string_,
                  where,
                  {&wrap(Op::retype, int_, make(field)), &digits, &instead}});
  };
  const bool may_be_real = std::ranges::any_of(clause_.signatures, [&](const Signature* signature) {
    return std::ranges::count(signature->fields, Field{path, FieldType::real}) != 0;
  });
  return *unless_missing(long_, "lltostr",
                         may_be_real ? *unless_missing(double_, "dtostr", otherwise) : otherwise);
}

}  // namespace dtq
