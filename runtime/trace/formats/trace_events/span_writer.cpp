#include "runtime/trace/formats/trace_events/span_writer.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>

#include "runtime/abi/catalogue.h"
#include "runtime/base/look_up.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/read_options.h"

namespace dtq::trace_events {
namespace {

EventType::Role role_of(SpanPhase phase) {
  using enum EventType::Role;
  if (is_flow(phase)) {
    return flow;
  }
  if (phase == SpanPhase::async_begin || phase == SpanPhase::async_end) {
    return async_span;
  }
  return phase == SpanPhase::instant ? instant : (phase == SpanPhase::counter ? counter : slice);
}

bool is_end(const Step& step) {
  return step.phase == SpanPhase::end || step.phase == SpanPhase::async_end;
}

std::uint64_t hash_of(std::string_view name) {
  return name.empty() ? 0 : TextHash()(name);
}

// Of slices that begin together, the longer is the outer. Flows come after the slices to which they
// are bound, with their begins first. All else keeps the file's order, and comes before those.
std::uint64_t rank_of(const Step& step, std::uint64_t place) {
  const auto before_last = [](SpanPhase phase) {
    return static_cast<std::uint64_t>(SpanPhase::flow_end) - static_cast<std::uint64_t>(phase);
  };
  if (is_flow(step.phase)) {
    return SpanStep::endless - before_last(step.phase);
  }
  return step.duration ? SpanStep::endless - before_last(SpanPhase::complete) - *step.duration
                       : place;
}

records::Schema schema_for(Signature base, records::FieldTable& table,
                           const SourceContext& context) {
  return {context.catalogue, table, or_defaults(context.read_options), std::move(base),
          std::string(arguments)};
}

}  // namespace

std::optional<SpanPhase> phase_of(char letter) {
  using enum SpanPhase;
  if (letter == 'X') [[likely]] {
    return complete;
  }
  static constexpr auto phases = std::to_array<std::pair<char, SpanPhase>>({
      {'B', begin},
      {'E', end},
      {'s', flow_begin},
      {'t', flow_step},
      {'f', flow_end},
      {'b', async_begin},
      {'S', async_begin},
      {'e', async_end},
      {'F', async_end},
      {'C', counter},
      {'i', instant},
      {'I', instant},
      {'R', instant},
      {'n', instant},
      {'T', instant},
      {'p', instant},
  });
  return look_up(phases, letter);
}

std::optional<SpanPhase> phase_of_directions(bool is_in, bool is_out) {
  if (is_in) {
    return is_out ? SpanPhase::flow_step : SpanPhase::flow_end;
  }
  return is_out ? std::optional(SpanPhase::flow_begin) : std::nullopt;
}

SpanWriter::SpanWriter(Contents& contents, records::FieldTable& table, const SourceContext& context)
    : contents_(&contents),
      table_(&table),
      report_(&context.report),
      families_{{{schema_for(span_signature(), table, context)},
                 {schema_for(flow_signature(), table, context)}}} {}

records::RecordType SpanWriter::type_of(const Step& step) {
  if (step.type) {
    return by_number_[*step.type];
  }
  const EventType::Role role = role_of(step.phase);
  if (const auto found = types_.find({role, step.category, step.name}); found != types_.end()) {
    return found->second;
  }
  const records::RecordType type =
      family_of(step.phase)
          .schema.add_type(*contents_, role,
                           {is_flow(step.phase) ? "flow" : "span", std::string(step.category),
                            std::string(step.name), ""});
  const ProbeName& kept = contents_->types[type.number].name;
  by_number_.resize(type.number + 1);
  return by_number_.back() = types_[{role, kept.module, kept.function}] = type;
}

// Nothing if it has no name, and no begin before it in the file.
std::optional<records::RecordType> SpanWriter::type_of_end(const Step& end, Begun& begun) {
  if (begun.empty()) {
    return end.name.empty() ? std::nullopt : std::optional(type_of(end));
  }
  constexpr std::ptrdiff_t max_search = 64;
  const auto last = begun.rbegin() + std::min(std::ssize(begun), max_search);
  auto own = std::ranges::find(begun.rbegin(), last, hash_of(end.name), &Begun::value_type::first);
  own = own == last ? begun.rbegin() : own;
  const records::RecordType type = own->second;
  begun.erase(std::next(own).base());
  return type;
}

std::optional<records::RecordType> SpanWriter::surveyed_type(const Step& step) {
  if (step.phase != SpanPhase::begin && step.phase != SpanPhase::end && !step.nest) {
    return type_of(step);
  }
  begun_.resize(std::max<std::size_t>(begun_.size(), step.track + 1));
  Begun& begun = step.nest ? nests_[*step.nest] : begun_[step.track];
  if (!is_end(step)) {
    return begun.emplace_back(hash_of(step.name), type_of(step)).second;
  }
  const std::optional<records::RecordType> type = type_of_end(step, begun);
  if (step.nest && begun.empty()) {
    nests_.erase(*step.nest);
  }
  return type;
}

std::optional<std::uint32_t> SpanWriter::meet(const Step& step, bool has_flows) {
  const std::optional<records::RecordType> type = surveyed_type(step);
  if (type && has_flows) {
    contents_->types[type->number].has_flows = true;
  }
  return type ? std::optional(type->number) : std::nullopt;
}

void SpanWriter::note_fields(std::optional<std::uint32_t> type, const records::Place& place) {
  if (type) {
    family_of(*type).schema.note(by_number_[*type].kind, place);
  } else {
    family_of(SpanPhase::end).schema.note(records::Schema::shared_kind, place);
  }
}

void SpanWriter::survey(const Step& step, const records::Place& place) {
  note_fields(meet(step, !step.flows.empty()), place);
}

void SpanWriter::end_survey() {
  begun_.clear();
  nests_.clear();
  for (Family& family : families_) {
    family.schema.publish();
  }
}

void SpanWriter::discover(const ProbeName& pattern) {
  for (const auto& [key, type] : types_) {
    const bool is_flow = contents_->types[type.number].role == EventType::Role::flow;
    auto [opening, closing] = span_probes(contents_->types[type.number]);
    bool is_named = pattern_matches(pattern, opening) || pattern_matches(pattern, closing);
    opening.name = "step";
    is_named = is_named || (is_flow && pattern_matches(pattern, opening));
    if (is_named) {
      family_of(type.number).schema.mark_named(type.kind);
    }
  }
  if (pattern == ProbeName()) {
    table_->report(contents_->name, *report_);
  }
}

bool SpanWriter::is_known(std::string_view path) {
  return std::ranges::all_of(by_number_, [&](const records::RecordType& type) {
    const auto is_at_path = [&](const Field& field) { return field.name.starts_with(path); };
    return !is_named(type.number) ||
           std::ranges::any_of(family_of(type.number).schema.signature(type.kind)->fields,
                               is_at_path);
  });
}

bool SpanWriter::seek(std::string_view path) {
  const std::optional<std::string> table_path = families_[0].schema.table_path(path);
  const auto knows = [&](const Family& family) { return family.schema.is_known(path); };
  if (!table_path || !table_->has_omissions() || std::ranges::any_of(families_, knows)) {
    return false;
  }
  table_->seek(*table_path);
  return true;
}

void SpanWriter::settle(std::string_view path) {
  for (Family& family : families_) {
    if (family.schema.table_path(path)) {
      family.schema.settle(path, false);
    }
  }
}

std::vector<records::FieldId> SpanWriter::start(const CapturePlan& plan) {
  std::vector<records::FieldId> fields;
  for (Family& family : families_) {
    family.schema.close();
    family.columns.emplace(family.schema, plan, *report_, contents_->name);
    std::ranges::copy(family.columns->fields(), std::back_inserter(fields));
  }
  return fields;
}

void SpanWriter::add(const Step& step, const records::Place& place, EventBlock& events) {
  const bool has_type = step.phase != SpanPhase::end && !(step.nest && is_end(step));
  const records::RecordType type = has_type ? type_of(step) : records::RecordType{no_span_type};
  SpanStep words = {.duration = step.duration.value_or(SpanStep::endless),
                    .place = place_++,
                    .name = 0,
                    .track = step.track,
                    .phase = step.phase,
                    .has_flows = !step.flows.empty() && contents_->wants_flows,
                    .binds_next = step.binds_next};
  if (is_flow(step.phase)) {
    words.name = hash_of(step.tree) + type.number;
  } else if (words.needs_partner()) {
    words.name = hash_of(step.name);
  }
  events.observe(step.time);
  events.observe(step.time + step.duration.value_or(0));
  events.add({.time = step.time,
              .number = type.number,
              .kind = span_stepped,
              .rank = rank_of(step, words.place)},
             words.words());
  if (!step.id.empty()) {
    events.add_part({text_part, step.id});
  }
  for (const AttachedFlow& flow : step.flows.first(words.has_flows ? step.flows.size() : 0)) {
    flow.add_to(events);
  }
  records::FieldColumns& columns = *family_of(step.phase).columns;
  columns.add(*table_, type, [&] { return place; }, events);
  if (words.is_async()) {
    events.add_part({name_part, step.tree});
  }
  if (is_end(step)) {
    columns.add_supplement(*table_, place, events);
  }
}

}  // namespace dtq::trace_events
