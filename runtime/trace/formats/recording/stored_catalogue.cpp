#include "runtime/trace/formats/recording/stored_catalogue.h"

#include <algorithm>

#include "runtime/base/glob.h"

namespace dtq::recording {
namespace {

// Each id that is passed over takes memory, so a probe with a higher one gets a new id.
constexpr ProbeId max_kept_id = ProbeId{1} << 17;

bool includes(const std::string& outer, const std::string& inner) {
  return outer.empty() || outer == "*" || outer == inner ||
         (is_literal(inner) && glob_matches(outer, inner));
}

bool includes(const ProbeName& outer, const ProbeName& inner) {
  const bool are_samples = outer.name.starts_with("profile-") && inner.name.starts_with("profile-");
  // Whoever names a function or an event has one module in mind.
  const bool is_same_module =
      includes(outer.module, inner.module) ||
      (inner.module.empty() && (is_literal(inner.function) || is_literal(inner.name)));
  const bool is_same_provider =
      includes(outer.provider == "sdt" ? "event" : outer.provider, inner.provider);
  return are_samples ||
         (is_same_provider && is_same_module && includes(outer.function, inner.function) &&
          includes(outer.name, inner.name));
}

}  // namespace

void StoredCatalogue::add(const ProbeTable& table) {
  for (const auto& [number, signature] : table.signatures) {
    add_signature(number, signature);
  }
  for (const StoredProbe& probe : table.probes) {
    add_probe(probe);
  }
}

void StoredCatalogue::add_signature(std::uint32_t number, const Signature& stored) {
  Layout& layout = layouts_[number];
  if (layout.signature == nullptr) {
    layout.signature = catalogue_.add_signature({});
  }
  *layout.signature = {.argument_types = stored.argument_types, .has_memory = stored.has_memory};
  for (const Field& field : stored.fields) {
    if (is_implicit_field(field.name)) {
      layout.arguments.insert(field.name);
    } else {
      layout.signature->fields.push_back(field);
    }
  }
}

void StoredCatalogue::add_probe(const StoredProbe& probe) {
  while (catalogue_.size() < probe.id && probe.id <= max_kept_id) {
    catalogue_.add(
        {.name = {}, .signature = catalogue_.own_signature(), .audience = Audience::nobody});
  }
  if (probe.signature == own_signature_number) {
    catalogue_.add({probe.name, catalogue_.own_signature()});
    return;
  }
  const auto layout = layouts_.find(probe.signature);
  if (layout == layouts_.end()) {
    malformed("a probe has no signature");
  }
  const ProbeId id = catalogue_.add({probe.name, layout->second.signature, probe.sample_rate});
  if (id <= error_probe || probe.id <= error_probe) {
    malformed("a probe is one of dtq's own");
  }
  probes_[probe.id] = {id, &layout->second};
  providers_.insert(probe.name.provider);
}

ProbeId StoredCatalogue::find(ProbeId stored_id) const {
  if (stored_id == thread_gone_probe) {
    return thread_gone_probe;
  }
  const auto found = probes_.find(stored_id);
  if (found == probes_.end()) {
    malformed("an event names no known probe");
  }
  return found->second.id;
}

std::set<std::string> StoredCatalogue::providers(const Enabling& enabling) const {
  std::set<std::string> names;
  for (const ProbeId probe : enabling.matches_in(catalogue_)) {
    if (providers_.contains(catalogue_[probe].name.provider) &&
        catalogue_[probe].signature != catalogue_.own_signature()) {
      names.insert(catalogue_[probe].name.provider);
    }
  }
  return names;
}

std::optional<std::string> StoredCatalogue::unrecorded_argument(const Enabling& enabling,
                                                                const CapturePlan& plan) const {
  std::set<const Layout*> layouts;
  for (const auto& [stored_id, entry] : probes_) {
    if (enabling.matches(catalogue_[entry.id])) {
      layouts.insert(entry.layout);
    }
  }
  for (std::size_t i = 0; i < plan.columns.size() && !layouts.empty(); ++i) {
    const std::string& name = plan.columns[i].name;
    const auto has_it = [&](const Layout* layout) { return layout->arguments.contains(name); };
    if ((enabling.columns & Column(i).mask()) != 0 && is_implicit_field(name) &&
        std::ranges::none_of(layouts, has_it)) {
      return name;
    }
  }
  return std::nullopt;
}

bool is_covered(const ProbeName& pattern, std::span<const ProbeName> recorded) {
  if (std::ranges::any_of(recorded, [&](const ProbeName& one) { return includes(one, pattern); })) {
    return true;
  }
  // A function has two probes.
  ProbeName entry = pattern;
  ProbeName exit = pattern;
  entry.name = "entry";
  exit.name = "return";
  return pattern.name.empty() && is_covered(entry, recorded) && is_covered(exit, recorded);
}

}  // namespace dtq::recording
