// `args`, whose members are the fields that the clause's probes carry. A field is planned by the
// path that names it, so `args[1]->pr_pid` costs one column and no structure is ever built.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/check/checker.h"
#include "compiler/check/named_arguments.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

bool leads_to(std::string_view path, std::string_view field) {
  return field.starts_with(path) && field.find_first_of("-.[", path.size()) == path.size();
}

std::string hint_for(const std::string& path, std::vector<std::string> names) {
  // Fields are compared by their last part, or they would all be near each other.
  const std::string parent = path.substr(0, path.find_last_of(">.") + 1);
  std::vector<std::string> siblings;
  std::vector<std::string> all;
  for (std::string& name : names) {
    if (name.starts_with("args") && std::ranges::count(all, name) == 0) {
      siblings.push_back(name.starts_with(parent) ? name.substr(parent.size()) : "");
      all.push_back(std::move(name));
    }
  }
  if (all.empty()) {
    return "its arguments have no names or types; use `arg0` to `arg9`";
  }
  const std::string last = path.substr(parent.size());
  std::optional<std::string> closest = closest_name(last, siblings);
  // Such as `latency` for `latency_ms`.
  const auto is_longer = [&](const std::string& name) {
    return name.starts_with(last + '_') || name.ends_with('_' + last);
  };
  if (!closest && std::ranges::count_if(siblings, is_longer) == 1) {
    closest = *std::ranges::find_if(siblings, is_longer);
  }
  if (closest && !path.ends_with(']')) {
    return fmt::format("did you mean `{}{}`?", parent, *closest);
  }
  constexpr std::size_t most_listed = 12;
  return all.size() > most_listed ? "`dtq -lv` lists each probe's fields"
                                  : fmt::format("there are: {}", fmt::join(all, ", "));
}

}  // namespace

void Checker::discover_calls() const {
  if (environment_.discovery != nullptr) {
    environment_.discovery->discover_field(every_call);
  }
}

void Checker::discover_field(std::string_view path, const Location& where) const {
  if (environment_.discovery != nullptr) {
    at_location(where, [&] { environment_.discovery->discover_field(path); });
  }
}

NamedArguments& Checker::named_arguments() {
  if (!named_arguments_) {
    named_arguments_ = std::make_shared<NamedArguments>(*this);
  }
  return *named_arguments_;
}

// A field that only some of the probes have is read all the same, and faults on the others.
const tree::Node* Checker::field_at(const std::string& path, const Location& where) {
  std::optional<FieldType> type;
  bool is_real = false;
  for (const Signature* signature : clause_.signatures) {
    const Field* field = signature->find(path);
    if (field == nullptr) {
      continue;
    }
    const bool is_disputed =
        type && (*type == FieldType::string) != (field->type == FieldType::string);
    if (is_disputed && path.starts_with("args->") && *type != FieldType::uint64 &&
        field->type != FieldType::uint64) {
      return &number_as_text(
          path, make({.op = Op::field, .type = string_, .location = where, .name = path}));
    }
    if (is_disputed) {
      fail(where,
           fmt::format("`{}` is a string in some of these probes, and a number in others", path),
           "give them separate clauses");
    }
    is_real |= std::ranges::count(signature->fields, Field{path, FieldType::real}) != 0;
    const bool is_kept = type == FieldType::int64 || (type && field->type == FieldType::real);
    type = is_kept ? *type : field->type;
  }
  if (!type) {
    return nullptr;
  }
  const Type integer = type == FieldType::uint64 ? types_->find("uint64_t") : long_;
  const Type number = is_real ? double_ : integer;
  return &make({.op = Op::field,
                .type = type == FieldType::string ? string_ : number,
                .location = where,
                .is_signed = type != FieldType::uint64,
                .name = path});
}

const tree::Node& Checker::follow_path(std::string path, const Location& where) {
  if (clause_.signatures.empty()) {
    return unknown_path(std::move(path), where);
  }
  discover_field(path, where);
  const Node* field = field_at(path, where);
  if (const Node* argument = named_arguments().read(path, field, where)) {
    return *argument;
  }
  if (field != nullptr) {
    return *field;
  }

  std::vector<std::string> names;
  for (const Signature* signature : clause_.signatures) {
    std::ranges::transform(signature->fields, std::back_inserter(names), &Field::name);
  }
  if (std::ranges::any_of(names, [&](const std::string& name) { return leads_to(path, name); })) {
    return make({.op = Op::arguments, .type = void_, .location = where, .name = std::move(path)});
  }
  if (const Node* member = library_member(path, where)) {
    return *member;
  }
  if (clause_.is_dead) {
    return unknown_path(std::move(path), where);
  }
  std::ranges::move(named_arguments().paths(), std::back_inserter(names));
  fail(where, fmt::format("this clause's probes have no `{}`", path),
       hint_for(path, std::move(names)));
}

// No probe can tell what the path leads to. Code that cannot run is simply dropped, unless the rest
// of the script has turned out to need what it declares.
const tree::Node& Checker::unknown_path(std::string path, const Location& where) {
  if (guesses_ == nullptr || !clause_.is_dead) {
    has_dropped_statement_ |= clause_.is_dead;
    throw UnknownArguments();
  }
  return make(
      {.op = Op::arguments, .type = void_, .location = where, .value = 1, .name = std::move(path)});
}

}  // namespace dtq
