#include "runtime/trace/formats/records/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/model/event_block.h"

namespace dtq::records {
namespace {

constexpr std::string_view arguments = "args->";

// The compiler looks through each signature of a clause for each field.
constexpr std::size_t max_kinds = 1024;

std::uint8_t bit_of(Shape shape) {
  return 1U << static_cast<unsigned>(shape);
}

std::size_t steps_in(std::string_view loose_path) {
  return std::ranges::count_if(loose_path, [](char c) { return c == '.' || c == '['; });
}

// What follows the first `steps` dots or brackets of a path, and the name after the last of them.
std::string_view rest_after(std::string_view path, std::size_t steps) {
  std::size_t at = path.find_first_of(".[");
  for (; steps > 0 && at != std::string_view::npos; --steps) {
    at = path.find_first_of(".[", at + 1);
  }
  return path.substr(std::min(at, path.size()));
}

void add_field(Signature& signature, Field field) {
  if (signature.find(field.name) == nullptr) {
    signature.fields.push_back(std::move(field));
  }
}

}  // namespace

std::uint64_t Schema::Tally::numbers() const {
  const Tally& tally = *this;
  return tally[Shape::natural] + tally[Shape::negative] + tally[Shape::large] +
         tally[Shape::fraction] + tally[Shape::ambiguous];
}

Schema::Schema(Catalogue& catalogue, FieldTable& table, const ReadOptions& options, Signature base,
               std::string prefix)
    : catalogue_(&catalogue),
      table_(&table),
      options_(options),
      base_(std::move(base)),
      prefix_(std::move(prefix)),
      kinds_({{catalogue.add_signature(base_)}}) {}

RecordType Schema::add_type(Contents& contents, EventType::Role role, ProbeName name) {
  const Kind kind = is_closed_ || kinds_.size() >= max_kinds ? shared_kind : kind_count();
  if (kind != shared_kind) {
    kinds_.push_back({catalogue_->add_signature(base_)});
  }
  contents.types.push_back({.role = role, .name = std::move(name), .signature = signature(kind)});
  contents.plan();
  return {static_cast<std::uint32_t>(contents.types.size() - 1), kind, &contents.types.back().want};
}

void Schema::note(Kind kind, const Place& place) {
  while (shapes_.size() < table_->size()) {
    are_own_.push_back(table_->path(shapes_.size()).starts_with(prefix_) ? 1 : 0);
    shapes_.push_back(0);
  }
  has_news_ = false;
  KindEntry& entry = kinds_[kind];
  for (const FieldId field : table_->present()) {
    if (are_own_[field] == 0) {
      continue;
    }
    const Value& value = (*table_)[field];
    const Shape shape = shape_of(value, options_.decimal_mark);
    if (field >= entry.recent.size() || entry.recent[field] == nullptr) [[unlikely]] {
      entry.recent.resize(std::max<std::size_t>(entry.recent.size(), field + 1));
      entry.recent[field] = &entry.tallies[field];
    }
    Tally& tally = *entry.recent[field];
    if (tally.counts[static_cast<std::size_t>(shape)]++ != 0) {
      continue;
    }
    if (shape >= Shape::large) {
      tally.examples[shape] = fmt::format("`{}` at {}", excerpt(value.text), place.text());
    }
    shapes_[field] |= bit_of(shape);
    has_news_ = has_news_ || table_->is_sought(field);
    is_published_ = false;
  }
}

// A key that holds a scalar in one record and an object in another gives its scalar as `KEY._`.
std::string Schema::name_of(FieldId field) const {
  return fmt::format("{}{}{}", arguments, table_->path(field).substr(prefix_.size()),
                     table_->has_members(field) ? "._" : "");
}

bool Schema::is_named_by(const FieldRule& rule, FieldId field) const {
  return loosened(path_of_name(rule.field)) == loosened(name_of(field).substr(arguments.size()));
}

std::vector<std::string> Schema::unknown_rule_fields() const {
  std::vector<std::string> unknown;
  for (const FieldRule& rule : options_.field_rules) {
    bool is_known = false;
    for (FieldId field = 0; field < table_->size() && !is_known; ++field) {
      is_known = table_->path(field).starts_with(prefix_) && is_named_by(rule, field);
    }
    if (!is_known) {
      unknown.push_back(rule.field);
    }
  }
  return unknown;
}

FieldRule Schema::rule_for(FieldId field) const {
  FieldRule merged = {name_of(field).substr(arguments.size())};
  for (const FieldRule& rule : options_.field_rules) {
    if (is_named_by(rule, field)) {
      merged.type = rule.type ? rule.type : merged.type;
      merged.scale = rule.scale ? rule.scale : merged.scale;
      merged.fallback = rule.fallback ? rule.fallback : merged.fallback;
    }
  }
  return merged;
}

bool Schema::is_unsigned(FieldId field) const {
  const FieldRule rule = rule_for(field);
  if (rule.type) {
    return rule.type == FieldType::uint64;
  }
  return field < shapes_.size() &&
         (shapes_[field] & (bit_of(Shape::large) | bit_of(Shape::negative))) ==
             bit_of(Shape::large);
}

// Whatever no type of number holds is text, which loses nothing.
FieldType Schema::type_of(FieldId field, const Tally& tally) const {
  const FieldRule rule = rule_for(field);
  const FieldType integer = is_unsigned(field) ? FieldType::uint64 : FieldType::int64;
  if (rule.type || rule.scale) {
    return rule.type.value_or(integer);
  }
  const bool has_fractions =
      tally[Shape::fraction] > 0 ||
      (rule.fallback && tally.numbers() > 0 && is_fraction({Value::Kind::bare, *rule.fallback}, 0));
  if (has_fractions && tally[Shape::text] + tally[Shape::ambiguous] == 0) {
    return FieldType::real;
  }
  const std::uint64_t integers = tally[Shape::natural] + tally[Shape::negative] +
                                 (integer == FieldType::uint64 ? tally[Shape::large] : 0);
  const bool are_all_integers = integers == tally.numbers() + tally[Shape::text];
  return integers > 0 && are_all_integers ? integer : FieldType::string;
}

void Schema::publish() {
  if (std::exchange(is_published_, true)) {
    return;
  }
  std::map<FieldId, bool> reals;
  const auto is_real = [&](FieldId field) {
    const auto [entry, is_new] = reals.try_emplace(field);
    entry->second = is_new ? agreed_type(field) == FieldType::real : entry->second;
    return entry->second;
  };
  for (KindEntry& kind : kinds_) {
    std::vector<Field>& fields = kind.signature->fields;
    for (auto& [field, tally] : kind.tallies) {
      // Empty cells in one kind of event must not turn the others' doubles into text.
      const bool is_blank_real = tally.is_blank() && is_real(field);
      Field entry = {name_of(field), is_blank_real ? FieldType::real : type_of(field, tally)};
      published_[entry.name] = field;
      if (!tally.position && kind.signature->find(entry.name) == nullptr) {
        tally.position = fields.size();
        fields.push_back(std::move(entry));
      } else if (tally.position && !settled_.contains(fields[*tally.position].name)) {
        fields[*tally.position] = std::move(entry);
      }
    }
  }
}

std::optional<std::string> Schema::table_path(std::string_view path) const {
  return take(path, arguments) ? std::optional(prefix_ + std::string(path)) : std::nullopt;
}

// The fields at or within a path: those spelt just so, or else those that differ only in letter
// case and underscores.
std::vector<Schema::Match> Schema::matches(std::string_view path) const {
  std::vector<Match> exact;
  std::vector<Match> loose;
  const std::string loose_path = loosened(path);
  for (FieldId field = 0; field < shapes_.size(); ++field) {
    if (shapes_[field] == 0) {
      continue;
    }
    const std::string name = name_of(field);
    if (is_within(name, path)) {
      exact.push_back({field, name});
    } else if (is_within(loosened(name), loose_path)) {
      const std::string_view rest = rest_after(name, steps_in(loose_path) - 1);
      loose.push_back({field, std::string(path).append(rest)});
    }
  }
  return exact.empty() ? loose : exact;
}

std::vector<const Schema::Tally*> Schema::named_tallies(FieldId field) const {
  std::vector<const Tally*> tallies;
  for (const KindEntry& kind : kinds_) {
    const auto found = kind.tallies.find(field);
    if (kind.is_named && found != kind.tallies.end() && !found->second.is_blank()) {
      tallies.push_back(&found->second);
    }
  }
  return tallies;
}

bool Schema::is_known(std::string_view path) const {
  return std::ranges::any_of(
      matches(path), [&](const Match& match) { return !named_tallies(match.field).empty(); });
}

std::optional<FieldType> Schema::agreed_type(FieldId field) const {
  std::optional<FieldType> agreed;
  for (const Tally* tally : named_tallies(field)) {
    const FieldType type = type_of(field, *tally);
    if (agreed && (agreed == FieldType::string) != (type == FieldType::string)) {
      return std::nullopt;
    }
    agreed = agreed == FieldType::real ? agreed : type;
  }
  return agreed;
}

std::optional<FieldId> Schema::presumed_integer(std::string_view path) const {
  const std::vector<Match> found = matches(path);
  const auto leaf = std::ranges::find(found, path, &Match::name);
  if (leaf == found.end() || rule_for(leaf->field).type || rule_for(leaf->field).scale) {
    return std::nullopt;
  }
  const bool is_integer = std::ranges::any_of(named_tallies(leaf->field), [&](const Tally* tally) {
    return column_type(type_of(leaf->field, *tally)) == FieldType::int64;
  });
  return is_integer ? std::optional(leaf->field) : std::nullopt;
}

bool Schema::awaits_fraction(Kind kind, FieldId field, std::string_view path) const {
  const KindEntry& entry = kinds_[kind];
  if (settled_.contains(path)) {
    const Field* offered = entry.signature->find(path);
    return entry.is_named && offered != nullptr && column_type(offered->type) == FieldType::int64;
  }
  const auto found = entry.tallies.find(field);
  return entry.is_named && (found == entry.tallies.end() || found->second[Shape::fraction] == 0);
}

bool Schema::is_disputed(std::string_view path) const {
  return std::ranges::any_of(matches(path), [&](const Match& match) {
    return match.name == path && !agreed_type(match.field);
  });
}

void Schema::require_clear_type(const Match& match) const {
  const FieldRule rule = rule_for(match.field);
  const auto refuse = [&](std::string_view cause, const Tally& tally, Shape shape,
                          std::string_view fix) {
    throw Error(
        fmt::format("`{}` holds {}, such as {}; {}, or keep the text with `--field-type {}=string`",
                    match.name, cause, tally.examples.at(shape), fix, rule.field));
  };
  for (const Tally* seen : named_tallies(match.field)) {
    const Tally& tally = *seen;
    if (rule.type == FieldType::string || tally[Shape::text] >= tally.numbers()) {
      continue;
    }
    if (tally[Shape::ambiguous] > 0) {
      refuse("numbers whose comma or point may mark thousands or a fraction", tally,
             Shape::ambiguous, "say which with `--decimal-mark .` or `--decimal-mark ,`");
    }
    if (rule.type || rule.scale) {
      continue;
    }
    if (type_of(match.field, tally) == FieldType::string) {
      refuse("numbers, but also values that are not of their type", tally,
             tally[Shape::text] > 0 ? Shape::text : Shape::large,
             fmt::format("make those a fault to read with `--field-type {}={}`", rule.field,
                         tally[Shape::fraction] > 0 ? "double" : "int"));
    }
  }
}

void Schema::offer(const Match& match, bool is_anywhere) {
  const std::optional<FieldType> agreed = agreed_type(match.field);
  // The compiler may not see the shared kind, so that one and the others must not differ.
  const KindEntry& shared = kinds_[shared_kind];
  const auto late = shared.tallies.find(match.field);
  const bool has_late_fractions =
      shared.is_named && late != shared.tallies.end() && late->second[Shape::fraction] > 0;
  for (KindEntry& kind : kinds_) {
    const auto own = kind.tallies.find(match.field);
    const bool has_it = own != kind.tallies.end();
    // A kind in which the field has only been empty goes by the others.
    const bool is_blank = !has_it || own->second.is_blank();
    if (!has_it && !(is_anywhere && agreed)) {
      continue;
    }
    const bool goes_by_others =
        is_blank || (kind.is_named && (has_late_fractions || &kind == &shared));
    const Field field = {match.name,
                         agreed && goes_by_others ? *agreed : type_of(match.field, own->second)};
    if (has_it && own->second.position && match.name == name_of(match.field)) {
      kind.signature->fields[*own->second.position] = field;
    }
    add_field(*kind.signature, field);
  }
}

void Schema::settle(std::string_view path, bool is_anywhere) {
  publish();
  if (settled_.contains(path)) {
    return;
  }
  const std::vector<Match> found = matches(path);
  const auto leaf = std::ranges::find(found, path, &Match::name);
  if (leaf != found.end()) {
    require_clear_type(*leaf);
    const FieldRule rule = rule_for(leaf->field);
    offer(*leaf, is_anywhere || rule.fallback);
    settled_.emplace(path, Reading{leaf->field, is_unsigned(leaf->field), rule});
    return;
  }
  // The path is a step on the way. The compiler goes on if a signature has any field beyond it.
  const bool is_spelt_otherwise = !found.empty() && found[0].name != name_of(found[0].field);
  if (!found.empty() && (is_anywhere || is_spelt_otherwise)) {
    for (const KindEntry& kind : kinds_) {
      add_field(*kind.signature, {std::string(path) + ".*", FieldType::string});
    }
  }
}

std::optional<Schema::Reading> Schema::reading(std::string_view path) const {
  if (const auto found = settled_.find(path); found != settled_.end()) {
    return found->second;
  }
  const auto found = published_.find(path);
  if (found == published_.end()) {
    return std::nullopt;
  }
  return Reading{found->second, is_unsigned(found->second), rule_for(found->second)};
}

}  // namespace dtq::records
