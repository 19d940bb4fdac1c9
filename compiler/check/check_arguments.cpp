// `args`, whose members are the fields that the clause's probes carry. A field is planned by the
// path that names it, so `args[1]->pr_pid` costs one column and no structure is ever built.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/check/checker.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

bool leads_to(std::string_view path, std::string_view field) {
  return field.starts_with(path) && field.find_first_of("-.[", path.size()) == path.size();
}

std::string hint_for(const std::string& path, std::span<const Signature* const> signatures) {
  // Fields are compared by their last part, or they would all be near each other.
  const std::string parent = path.substr(0, path.find_last_of(">.") + 1);
  std::vector<std::string> siblings;
  std::vector<std::string> all;
  for (const Signature* signature : signatures) {
    for (const Field& field : signature->fields) {
      if (field.name.starts_with("args") && std::ranges::count(all, field.name) == 0) {
        all.push_back(field.name);
        siblings.push_back(field.name.starts_with(parent) ? field.name.substr(parent.size()) : "");
      }
    }
  }
  if (all.empty()) {
    return "its arguments have no names or types; use `arg0` to `arg9`";
  }
  const std::optional<std::string> closest = closest_name(path.substr(parent.size()), siblings);
  if (closest && !path.ends_with(']')) {
    return fmt::format("did you mean `{}{}`?", parent, *closest);
  }
  constexpr std::size_t most_listed = 12;
  return all.size() > most_listed ? "`dtq -lv` lists each probe's fields"
                                  : fmt::format("there are: {}", fmt::join(all, ", "));
}

}  // namespace

void Checker::discover_field(std::string_view path, const Location& where) const {
  if (environment_.discovery != nullptr) {
    at_location(where, [&] { environment_.discovery->discover_field(path); });
  }
}

// A field that only some of the probes have is read all the same, and faults on the others.
const tree::Node& Checker::follow_path(std::string path, const Location& where) {
  if (clause_.signatures.empty()) {
    return unknown_path(std::move(path), where);
  }
  discover_field(path, where);
  std::optional<FieldType> type;
  bool leads_on = false;
  for (const Signature* signature : clause_.signatures) {
    if (const Field* field = signature->find(path)) {
      const bool is_disputed =
          type && (*type == FieldType::string) != (field->type == FieldType::string);
      if (is_disputed && path.starts_with("args->") &&
          (*type == FieldType::int64 || field->type == FieldType::int64)) {
        return number_as_text(
            path, make({.op = Op::field, .type = string_, .location = where, .name = path}));
      }
      if (is_disputed) {
        fail(where,
             fmt::format("`{}` is a string in some of these probes, and a number in others", path),
             "give them separate clauses");
      }
      type = type == FieldType::int64 ? *type : field->type;
    }
    leads_on |= std::ranges::any_of(signature->fields,
                                    [&](const Field& field) { return leads_to(path, field.name); });
  }
  if (type) {
    const Type integer = type == FieldType::uint64 ? types_->find("uint64_t") : long_;
    return make({.op = Op::field,
                 .type = type == FieldType::string ? string_ : integer,
                 .location = where,
                 .name = std::move(path)});
  }
  if (const Node* member = leads_on ? nullptr : library_member(path, where)) {
    return *member;
  }
  if (!leads_on && clause_.is_dead) {
    return unknown_path(std::move(path), where);
  }
  if (!leads_on) {
    fail(where, fmt::format("this clause's probes have no `{}`", path),
         hint_for(path, clause_.signatures));
  }
  return make({.op = Op::arguments, .type = void_, .location = where, .name = std::move(path)});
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
