#include "runtime/trace/formats/recording/probe_describer.h"

#include <algorithm>

#include "runtime/abi/options.h"

namespace dtq::recording {
namespace {

constexpr std::string_view profile_prefix = "profile-";

bool is_timed_sample(const Probe& probe) {
  return probe.name.provider == "profile" && probe.name.name.starts_with(profile_prefix);
}

}  // namespace

ProbeDescriber::ProbeDescriber(const Catalogue& catalogue, ProbeFilter& filter)
    : catalogue_(catalogue), filter_(filter), fields_(filter.plan().columns) {
  // ERROR reads these from the firing that it interrupts.
  for (const Field& field : catalogue.own_signature()->fields) {
    error_columns_ |= filter.plan().integer_column(field.name).mask() & filter[error_probe].columns;
  }
}

void ProbeDescriber::describe_all(ProbeTable& table) {
  for (ProbeId probe = 0; probe < probes_.size(); ++probe) {
    if (probes_[probe].layout != nullptr) {
      describe(probe, table);
    }
  }
  describe_new(table);
}

void ProbeDescriber::describe_new(ProbeTable& table) {
  while (probes_.size() < catalogue_.size()) {
    const auto probe = static_cast<ProbeId>(probes_.size());
    probes_.push_back(plan_entry(probe));
    if (probe <= error_probe || !probes_[probe].is_stored) {
      continue;
    }
    if (catalogue_[probe].signature == catalogue_.own_signature()) {
      table.probes.push_back({probe, catalogue_[probe].name, own_signature_number, {}});
    } else {
      describe(probe, table);
    }
  }
}

ProbeDescriber::Entry ProbeDescriber::plan_entry(ProbeId probe) {
  if (probe == thread_gone_probe) {
    return {.is_stored = true};
  }
  const std::size_t width = filter_.plan().columns.size();
  const ColumnMask planned = width == max_columns ? ~ColumnMask{0} : Column(width).mask() - 1;
  const ProbeFilter::Wanted& wanted = filter_[probe];
  return {wanted.is_enabled && catalogue_[probe].audience == Audience::all,
          {(wanted.columns | error_columns_) & planned, wanted.memory}};
}

void ProbeDescriber::describe(ProbeId probe, ProbeTable& table) {
  Entry& entry = probes_[probe];
  const Signature* source = catalogue_[probe].signature;
  const auto number = static_cast<std::uint32_t>(layouts_.size() + 1);
  Layout& layout = layouts_
                       .try_emplace({source, entry.selection.columns, entry.selection.memory},
                                    Layout{number, source})
                       .first->second;
  if (layout.fields != source->fields) {
    layout.fields = source->fields;
    table.signatures[layout.number] = kept_part(
        *source, entry.selection, (filter_[probe].columns & Column(max_columns).mask()) != 0);
  }
  if (std::exchange(entry.layout, &layout) != &layout) {
    table.probes.push_back({probe, catalogue_[probe].name, layout.number, sample_rate(probe)});
  }
}

Signature ProbeDescriber::kept_part(const Signature& signature, const Selection& selection,
                                    bool has_extras) {
  const CapturePlan& plan = filter_.plan();
  Signature kept = {.argument_types = signature.argument_types,
                    .has_memory = signature.has_memory && selection.memory};
  for (std::size_t i = 0; i < plan.columns.size(); ++i) {
    if (is_implicit_field(plan.columns[i].name) && (selection.columns & Column(i).mask()) != 0) {
      kept.fields.push_back(plan.columns[i]);
    }
  }
  for (const Field& field : signature.fields) {
    const Column column = plan.column(field);
    if (column.is_extra()) {
      fields_.resize(std::max(fields_.size(), column.index() + 1));
      fields_[column.index()] = field;
    }
    if (column.is_extra() ? has_extras : (selection.columns & column.mask()) != 0) {
      kept.fields.push_back(field);
    }
  }
  return kept;
}

// Live, each profile-N is a probe of its own. If there is but one, any profile-N can replay it.
std::optional<std::uint64_t> ProbeDescriber::sample_rate(ProbeId probe) {
  if (catalogue_[probe].sample_rate || !is_timed_sample(catalogue_[probe])) {
    return catalogue_[probe].sample_rate;
  }
  for (ProbeId other = 0; other < catalogue_.size(); ++other) {
    if (other != probe && is_timed_sample(catalogue_[other]) && filter_[other].is_enabled) {
      return std::nullopt;
    }
  }
  const std::string_view name = catalogue_[probe].name.name;
  const Time period = parse_interval(name.substr(profile_prefix.size())).value_or(0);
  return period == 0 ? 0 : (1'000'000'000 + (period / 2)) / period;
}

}  // namespace dtq::recording
