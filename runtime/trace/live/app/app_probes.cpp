#include "runtime/trace/live/app/app_probes.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "runtime/base/error.h"
#include "runtime/trace/live/app/expected_sites.h"
#include "runtime/trace/live/app/shared_area.h"

namespace dtq::live {
namespace {

constexpr std::string_view field_prefix = "args->";

bool may_mean_app(const ProbeName& pattern) {
  return pattern_matches({pattern.provider, "", pattern.function, ""}, {"app", "", "", ""}) &&
         !pattern.name.starts_with("profile-") && !pattern.module.starts_with("dtq_");
}

bool is_stack(const Field& field) {
  return field.name == "stack" || field.name == "ustack";
}

}  // namespace

AppProbes::AppProbes(const SourceContext& source, Signature context, const Target& target)
    : catalogue_(&source.catalogue),
      report_(&source.report),
      options_(or_defaults(source.read_options)),
      context_(std::move(context)),
      target_(target) {
  std::erase_if(context_.fields, is_stack);
}

bool AppProbes::discover(const ProbeName& pattern) {
  const bool is_explicit = pattern.provider == "app";
  if (!target_.pid || !may_mean_app(pattern)) {
    return false;
  }
  if (is_explicit && target_.command == nullptr) {
    app::require_reachable(*target_.pid);
  }
  offer_expected();
  patterns_.push_back(pattern);
  // If the provider's other probes are known, a misspelling is likelier than a plug-in.
  const bool is_awaited = is_explicit && !is_offered(pattern) &&
                          (allows_unmatched_ || !is_offered({"app", pattern.module, "", ""}));
  if (is_awaited) {
    await(pattern);
  }
  return is_awaited || (is_explicit && is_offered(pattern));
}

void AppProbes::offer_expected() {
  if (!std::exchange(has_offered_expected_, true)) {
    for (const app::Description& description : app::expected_sites(target_)) {
      if (!description.is_internal()) {
        offer(description);
      }
    }
  }
}

void AppProbes::add_file(const std::string& path) {
  for (const app::Description& description : app::read_descriptions(path)) {
    if (!description.is_internal()) {
      offer(description);
    }
  }
}

bool AppProbes::is_offered(const ProbeName& pattern) const {
  return std::ranges::any_of(offered_, [&](const app::Description& description) {
    return pattern_matches(pattern, description.probe());
  });
}

// The compiler needs a probe to give `args` a type. One that is named as the description is spelt
// stands in, and has whichever fields the script reads.
void AppProbes::await(const ProbeName& pattern) {
  const auto or_star = [](const std::string& glob) { return glob.empty() ? "*" : glob; };
  awaited_.push_back(
      {pattern,
       offer_probe({"app", or_star(pattern.module), "", or_star(pattern.name)}).signature});
}

void AppProbes::discover_field(std::string_view path) {
  if (!path.starts_with(field_prefix) || path.find_first_of(".[") != std::string_view::npos) {
    return;
  }
  const std::string name(path.substr(field_prefix.size()));
  const FieldType type = expected_type(name);
  for (const auto& [pattern, signature] : awaited_) {
    if (signature->find(path) == nullptr) {
      signature->fields.push_back({std::string(path), type});
    }
  }
}

// That of an argument of this name in the script's other probes, or else an integer.
FieldType AppProbes::expected_type(const std::string& name) const {
  const FieldRule rule = app::rule_for(name, options_);
  app::ValueType type = app::ValueType::integer;
  for (const app::Description& description : offered_) {
    const auto argument = std::ranges::find(description.arguments, name, &app::Argument::name);
    if (argument == description.arguments.end() ||
        std::ranges::none_of(patterns_, [&](const ProbeName& pattern) {
          return pattern_matches(pattern, description.probe());
        })) {
      continue;
    }
    if (argument->has_fractions() && !rule.type && !rule.scale) {
      throw Error(fmt::format(
          "`args->{0}` of `{1}` is a {2}, and D has only integers; read thousandths with "
          "`--scale {0}=1000`, or text with `--field-type {0}=string`",
          name, description.probe().text(), app::name_of(argument->type)));
    }
    type = argument->type;
  }
  return app::field_type_of(type, rule);
}

const AppProbes::Offer& AppProbes::offer_probe(const ProbeName& name) {
  const auto [entry, is_new] = offers_.try_emplace(name.text());
  if (is_new) {
    entry->second.signature = catalogue_->add_signature(context_);
    entry->second.probe = catalogue_->add({name, entry->second.signature});
  }
  return entry->second;
}

// A probe has the fields of all its sites.
const AppProbes::Offer& AppProbes::offer(const app::Description& description) {
  const Offer& offer = offer_probe(description.probe());
  if (std::ranges::count(offered_, description) == 0) {
    offered_.push_back(description);
  }
  for (const app::Argument& argument : description.arguments) {
    if (Field field = field_for(argument, offer.probe);
        offer.signature->find(field.name) == nullptr) {
      offer.signature->fields.push_back(std::move(field));
    }
  }
  return offer;
}

// Once the script is compiled, the type that it expects counts for more than the argument's own.
Field AppProbes::field_for(const app::Argument& argument, ProbeId probe) const {
  const Field own = {std::string(field_prefix) + argument.name,
                     app::field_type_of(argument.type, app::rule_for(argument.name, options_))};
  const Field other = {own.name,
                       own.type == FieldType::string ? FieldType::int64 : FieldType::string};
  return writer_ && !wanted_column(own, probe) && wanted_column(other, probe) ? other : own;
}

Column AppProbes::wanted_column(const Field& field, ProbeId probe) const {
  ProbeFilter& filter = writer_->filter();
  const Column column = field.type == FieldType::string ? filter.plan().string_column(field.name)
                                                        : filter.plan().integer_column(field.name);
  return (column.mask() & filter[probe].columns) != 0 ? column : Column();
}

void AppProbes::divert(const std::string& provider, const std::string& name, Handler fire) {
  diversions_.push_back({{"app", provider, "", name}, std::move(fire)});
  sites_.want(diversions_.back().pattern);
}

void AppProbes::start(ProbeFilter& filter) {
  const CapturePlan& plan = filter.plan();
  writer_.emplace(filter);
  for (const Column column : {plan.string_column("stack"), plan.string_column("ustack")}) {
    if (column) {
      stacks_.push_back(column);
    }
  }
  for (const Enabling& enabling : plan.enablings) {
    const ProbeName& pattern = enabling.pattern;
    if (target_.pid && may_mean_app(pattern) &&
        (pattern.provider == "app" || is_offered(pattern))) {
      offer_expected();
      sites_.want(pattern);
    }
  }
}

AppProbes::Route AppProbes::route_for(const app::Description& description) {
  for (const Diversion& diversion : diversions_) {
    if (pattern_matches(diversion.pattern, description.probe())) {
      return {.diversion = &diversion.fire};
    }
  }
  const auto [probe, signature] = offer(description);
  Route route = {.probe = probe};
  for (std::size_t i = 0; i < description.arguments.size(); ++i) {
    const std::string& name = description.arguments[i].name;
    const Field& field = *signature->find(std::string(field_prefix) + name);
    const Column raw = wanted_column({fmt::format("arg{}", i)}, probe);
    if (const Column column = wanted_column(field, probe); raw || column) {
      route.arguments.emplace_back(i, raw, column, field.type, app::rule_for(name, options_),
                                   *report_);
    }
  }
  return route;
}

void AppProbes::fire(const Event& event, const Moment& moment, Batch& batch) {
  const auto header = std::bit_cast<app::HitHeader>(event.word(0));
  while (routes_.size() <= header.site) {
    routes_.push_back(route_for(sites_[routes_.size()]));
  }
  Route& route = routes_[header.site];
  const app::Firing firing = {sites_[header.site], event, header};
  if (route.diversion != nullptr) {
    return (*route.diversion)(firing, moment, batch);
  }
  if (!writer_->fire(*route.probe, moment, batch)) {
    return;
  }
  for (app::ArgumentWriter& argument : route.arguments) {
    argument.write(firing, batch);
  }
  // A clause that is also for other probes may have asked for them.
  for (const Column stack : stacks_) {
    batch.set_missing(stack);
  }
}

void AppProbes::finish() {
  while (routes_.size() < sites_.size()) {
    routes_.push_back(route_for(sites_[routes_.size()]));
  }
  for (const auto& [pattern, signature] : awaited_) {
    if (!allows_unmatched_ && !is_offered(pattern)) {
      report_->add_notice(
          Notice::remark("probe-unreached",
                         "no traced program reached a probe that `{}` matches; see whether it is "
                         "built with <dtq/probe.h>, and without DTQ_NPROBE",
                         pattern.text()));
    }
  }
}

}  // namespace dtq::live
