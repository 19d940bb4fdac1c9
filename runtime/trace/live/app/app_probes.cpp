#include "runtime/trace/live/app/app_probes.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <set>
#include <sstream>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/trace/live/app/shared_area.h"
#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/live/user/process_files.h"
#include "runtime/trace/model/notice.h"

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

// For a process, also those of its descendants. For a command, the program and its libraries, and
// any file that its arguments name, since it may be a shell or load a plug-in. Those files' own
// libraries are left out: listing them would run the linker that a file names.
std::vector<user::ProcessFile> files_of(const Target& target) {
  std::vector<user::ProcessFile> files;
  if (target.command == nullptr) {
    for (const std::int32_t pid : target.list_processes()) {
      std::ranges::move(user::mapped_files(pid), std::back_inserter(files));
    }
    return files;
  }
  files = user::expected_files(target.command->path());
  const std::size_t most_files = files.size() + 64;
  const auto is_separator = [](char c) { return std::strchr("=:;&|()'\"", c) != nullptr; };
  for (std::string word : target.command->words()) {
    std::ranges::replace_if(word, is_separator, ' ');
    std::istringstream parts(word);
    for (std::string part; files.size() < most_files && parts >> part;) {
      files.push_back({part, part});
    }
  }
  return files;
}

}  // namespace

AppProbes::AppProbes(RowWriter& rows, const Target& target, const Options& options)
    : rows_(&rows),
      options_(or_defaults(rows.source().read_options)),
      context_(rows.context()),
      target_(target),
      allows_unmatched_(options.allow_unmatched_probes) {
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
  if (std::exchange(has_offered_expected_, true)) {
    return;
  }
  std::set<std::string> names;
  for (const auto& [name, path, inode] : files_of(target_)) {
    if (!names.insert(name).second) {
      continue;
    }
    for (const app::Description& description : app::read_descriptions(path)) {
      if (!description.is_internal()) {
        offer(description);
      }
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
    type = argument->type;
  }
  return app::field_type_of(type, rule);
}

const AppProbes::Offer& AppProbes::offer_probe(const ProbeName& name) {
  const auto [entry, is_new] = offers_.try_emplace(name.text());
  if (is_new) {
    entry->second.signature = rows_->source().catalogue.add_signature(context_);
    entry->second.probe = rows_->offer(name, entry->second.signature);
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
  Field own = {std::string(field_prefix) + argument.name,
               app::field_type_of(argument.type, app::rule_for(argument.name, options_))};
  if (rows_->is_started() && !wanted_column(own, probe)) {
    for (const FieldType type : {FieldType::real, FieldType::int64, FieldType::string}) {
      if (wanted_column({own.name, type}, probe)) {
        return {own.name, type};
      }
    }
  }
  return own;
}

Column AppProbes::wanted_column(const Field& field, ProbeId probe) const {
  const Column column = rows_->column(field.name, field.type);
  return (column.mask() & rows_->filter()[probe].columns) != 0 ? column : Column();
}

void AppProbes::divert(Handler fire) {
  diversion_ = std::move(fire);
  sites_.want({"app", "dtq_preloaded", "", "record"});
}

void AppProbes::start() {
  const CapturePlan& plan = rows_->plan();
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

// For the sites that are new.
void AppProbes::add_routes() {
  while (routes_.size() < sites_.size()) {
    const app::Description& description = sites_[routes_.size()];
    Route& route = routes_.emplace_back();
    if (description.is_internal()) {
      continue;
    }
    const auto [probe, signature] = offer(description);
    route.probe = probe;
    for (std::size_t i = 0; i < description.arguments.size(); ++i) {
      const std::string& name = description.arguments[i].name;
      const Field& field = *signature->find(std::string(field_prefix) + name);
      const Column raw = wanted_column({fmt::format("arg{}", i)}, probe);
      if (const Column column = wanted_column(field, probe); raw || column) {
        route.arguments.emplace_back(i, raw, column, field.type, app::rule_for(name, options_),
                                     *rows_);
      }
    }
  }
}

void AppProbes::fire(const Event& event, const Moment& moment) {
  const auto header = std::bit_cast<app::HitHeader>(event.word(0));
  if (header.site >= routes_.size()) {
    add_routes();
  }
  Route& route = routes_[header.site];
  const app::Firing firing = {sites_[header.site], event, header};
  if (!route.probe) {
    return diversion_(firing, moment);
  }
  if (!rows_->fire(*route.probe, moment)) {
    return;
  }
  for (app::ArgumentWriter& argument : route.arguments) {
    argument.write(firing);
  }
  // A clause that is also for other probes may have asked for them.
  for (const Column stack : stacks_) {
    rows_->batch().set_missing(stack);
  }
}

void AppProbes::finish() {
  add_routes();
  for (const auto& [pattern, signature] : awaited_) {
    if (!allows_unmatched_ && !is_offered(pattern)) {
      rows_->source().report.add_notice(
          Notice::remark("probe-unreached",
                         "no traced program reached a probe that `{}` matches; see whether it is "
                         "built with <dtq/probe.h>, and without DTQ_NPROBE",
                         pattern.text()));
    }
  }
}

}  // namespace dtq::live
