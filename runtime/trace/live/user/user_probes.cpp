#include "runtime/trace/live/user/user_probes.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <string_view>

#include "runtime/base/error.h"
#include "runtime/base/glob.h"
#include "runtime/trace/arch/host.h"
#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/live/user/argument.h"
#include "runtime/trace/model/notice.h"

namespace dtq::live {
namespace {

// These are not worth a look into the target's files.
constexpr auto kernel_providers = std::to_array<std::string_view>(
    {"cpc", "event", "fbt", "intr", "io", "lockstat", "proc", "profile", "sched", "sdt", "snapshot",
     "syscall", "sysinfo", "tcp", "vminfo"});

// As many as <sys/sdt.h> allows.
constexpr int most_arguments = 12;

std::string type_of(const std::optional<user::Argument>& argument) {
  return argument ? fmt::format("{}int{}_t", argument->is_signed ? "" : "u", argument->size * 8)
                  : "int64_t";
}

Locate locate_among(const user::Arguments& arguments, const CapturePlan& plan, Word usual_size) {
  return [&, usual_size](EventValue::Base base, std::size_t index) -> std::optional<EventValue> {
    if (base == EventValue::Base::field) {
      const std::string& name = plan.columns[index].name;
      index = name.starts_with("args[")
                  ? std::strtoul(name.c_str() + name.find('[') + 1, nullptr, 10)
                  : arguments.size();
    }
    if (index >= arguments.size() || !arguments[index]) {
      return std::nullopt;
    }
    const user::Argument& argument = *arguments[index];
    if (argument.is_in_memory && argument.size < sizeof(Word)) {
      return EventValue{.offset = usual_size};  // too small for an address, so it is a size
    }
    EventValue value = argument.address_or_value(index);
    value.loads.resize(argument.is_in_memory ? 1 : 0);
    return value;
  };
}

ProbeName name_in(std::int32_t pid, const user::Site& site) {
  ProbeName name = site.probe;
  name.provider += std::to_string(pid);
  return name;
}

}  // namespace

// A provider ends with its process's id. One without an id matches nothing, but the target's files
// are searched so that the compiler can say what to write.
std::optional<UserProbes::Description> UserProbes::describe(const ProbeName& pattern) const {
  const std::string& provider = pattern.provider;
  if (!provider.empty() && !is_literal(provider)) {
    return Description{pattern, std::nullopt};
  }
  const std::size_t digits = provider.find_last_not_of("0123456789") + 1;
  if (digits == provider.size()) {
    const bool is_kernels = std::ranges::count(kernel_providers, provider) != 0;
    return is_kernels || !target_.pid || (provider.empty() && pattern != ProbeName())
               ? std::nullopt
               : std::optional(Description{pattern, target_.pid});
  }
  // A marker's own provider may end with digits.
  for (const std::int32_t root : target_.roots()) {
    if (provider.ends_with(std::to_string(root)) && !user::is_pid_provider(provider)) {
      return Description{pattern, root};
    }
  }
  std::int32_t pid = 0;
  std::from_chars(provider.data() + digits, provider.data() + provider.size(), pid);
  return user::is_pid_provider(provider) || TaskStatus(pid)
             ? std::optional(Description{pattern, pid})
             : std::nullopt;
}

void UserProbes::require_traced(const Description& description) const {
  const std::int32_t pid = *description.pid;
  if (!TaskStatus(pid)) {
    throw Error(fmt::format("there is no process {}", pid));
  }
  if (!target_.is_whole_system() && pid != target_.pid &&
      std::ranges::count(target_.list_processes(), pid) == 0) {
    throw Error(fmt::format("process {} is not traced{}", pid,
                            target_.pid ? "; the one that is has the id `$target`" : ""));
  }
  // The kernel tells which process a probe is for by the memory of its first thread.
  if (!description.pattern.provider.empty() && TaskStatus(pid).is_zombie()) {
    throw Error(
        fmt::format("Linux puts no probes in process {}, whose first thread has ended", pid));
  }
}

bool UserProbes::matches_any_probe(const ProbeName& pattern) const {
  const Catalogue& catalogue = rows_->source().catalogue;
  for (ProbeId probe = 0; probe < catalogue.size(); ++probe) {
    if (pattern_matches(pattern, catalogue[probe].name)) {
      return true;
    }
  }
  return false;
}

bool UserProbes::discover(const ProbeName& pattern) {
  std::optional<Description> found = describe(pattern);
  if (!found) {
    return false;
  }
  const ProbeName provider = {pattern.provider, "", "", ""};
  if (found->pid) {
    require_traced(*found);
  } else if (target_.is_whole_system()) {
    if (matches_any_probe(provider)) {
      return false;
    }
    throw Error(fmt::format(
        "for `{}`, say which processes to put probes in, with -c, -p or --cgroup", pattern.text()));
  }
  sites_.add_pattern(pattern);
  Description& description = descriptions_.emplace_back(std::move(*found));
  const bool has_module = offer_sites(description);
  if (description.pid) {
    description.is_awaited =
        !has_module && pattern.provider.ends_with(std::to_string(*description.pid));
  } else {
    // A script may start the server. Where the provider is known, a misspelling is likelier.
    description.is_awaited = user::is_pid_provider(pattern.provider)
                                 ? !has_module
                                 : !has_module || !matches_any_probe(provider);
    description.is_awaited &= !user::stem_of(pattern.provider).empty() &&
                              !matches_any_probe({pattern.provider, "vmlinux", "", ""}) &&
                              !matches_any_probe(pattern);
  }
  if (description.is_awaited) {
    report_->add_notice(
        description.pid
            ? Notice::remark("library-awaited", "`{}` waits until the process loads such a library",
                             pattern.text())
            : Notice::remark("library-awaited", "`{}` waits for a process that has such a probe",
                             pattern.text()));
  }
  return description.is_awaited;
}

// For the compiler, the first process that has a file stands for all. Says whether there is a file
// of the description's module.
bool UserProbes::offer_sites(Description& description) {
  const ProbeName& pattern = description.pattern;
  std::set<const File*> seen;
  bool has_module = false;
  for (const std::int32_t pid :
       description.pid ? std::vector{*description.pid} : target_.list_processes()) {
    if (!description.pid && user::is_pid_provider(pattern.provider) &&
        !glob_matches(pattern.provider, fmt::format("pid{}", pid))) {
      continue;
    }
    for (const user::ProcessFile& mapped : is_command(pid)
                                               ? user::expected_files(target_.command->path())
                                               : user::mapped_files(pid)) {
      const File* file = sites_.meet(mapped);
      if (file == nullptr || !seen.insert(file).second) {
        continue;
      }
      has_module |= pattern_matches({"", pattern.module, "", ""}, {"", file->module, "", ""});
      for (const auto& [key, id] : file->sites) {
        // A marker that is near the description is given too, so that the compiler can suggest it.
        const ProbeName name = name_in(pid, sites_[id]);
        if (glob_matches(pattern.provider, name.provider) ||
            pattern.provider == sites_[id].probe.provider) {
          offer(pid, id);
          description.has_matched |= pattern_matches(pattern, name);
        }
      }
    }
  }
  return has_module;
}

ProbeId UserProbes::offer(std::int32_t pid, std::size_t id) {
  const auto [entry, is_new] = probes_.try_emplace({pid, id});
  if (is_new) {
    entry->second = rows_->offer(name_in(pid, sites_[id]), signature_for(sites_[id]));
  }
  return entry->second;
}

// A function's arguments have no types.
const Signature* UserProbes::signature_for(const user::Site& site) {
  std::vector<std::string> types;
  if (site.probe.provider != "pid") {
    std::ranges::transform(site.arguments, std::back_inserter(types), type_of);
  }
  const Signature*& known = signatures_[types];
  if (known == nullptr) {
    Signature signature = {.argument_types = types};
    for (std::size_t i = 0; i < types.size(); ++i) {
      signature.fields.push_back({fmt::format("args[{}]", i)});
    }
    known = rows_->add_signature(signature);
  }
  return known;
}

void UserProbes::start(const Captures& captures, Request& request) {
  // Only a description that has found a site, or could find one yet, makes a process worth
  // following.
  std::erase_if(descriptions_, [&](const Description& description) {
    const ProbeName& pattern = description.pattern;
    return !description.has_matched &&
           (description.pid ? !pattern.provider.ends_with(std::to_string(*description.pid))
                            : matches_any_probe(pattern));
  });
  if (descriptions_.empty()) {
    return;
  }
  captures_ = captures;
  copy_size_ = static_cast<Word>(request.copy_size);
  for (int index = 0; index < most_arguments; ++index) {
    arguments_.push_back(
        {rows_->plan().argument_column(index), rows_->column(fmt::format("args[{}]", index))});
  }
  follows_children_ = !std::ranges::all_of(
      descriptions_, [](const Description& description) { return description.pid.has_value(); });
  request.site_source = this;
  request.follows_children = follows_children_;
  if (target_.command != nullptr) {
    request_first_stop(request.first_stops);
  } else if (follows_children_) {
    request.probed_processes = target_.list_processes();
  } else {
    for (const Description& description : descriptions_) {
      request.probed_processes.push_back(*description.pid);
    }
  }
}

const std::vector<user::StopSite>& UserProbes::stops_in(File& file) const {
  if (!file.stops) {
    file.stops = user::find_stops(file.module, *file.program, follows_children_);
  }
  return *file.stops;
}

// A command that has no linker waits at its first instruction.
void UserProbes::request_first_stop(std::vector<UserSite>& sites) {
  const std::vector<user::ProcessFile> files = user::expected_files(target_.command->path());
  for (const user::ProcessFile& expected : files) {
    File* file = sites_.meet(expected);
    if (file == nullptr || (files.size() > 1 && !file->module.starts_with("ld-"))) {
      continue;
    }
    stops_in(*file);
    if (const auto entry = files.size() == 1 ? file->program->entry_offset() : std::nullopt) {
      file->stops->push_back({*entry, Stop::after_mapping});
    }
    processes_[*target_.pid].stopped.insert(file);
    for (const auto& [offset, stop] : *file->stops) {
      sites.push_back({file->module, *target_.pid, expected.path, offset, stop});
    }
  }
}

NewSites UserProbes::find_new_sites(std::int32_t pid) {
  const std::vector<user::ProcessFile> mapped_files = user::mapped_files(pid);
  if (mapped_files.empty()) {
    return {.has_ended = true};
  }
  Process& process = processes_[pid];
  const bool could_throw = process.may_throw;
  std::vector<std::pair<const user::ProcessFile*, File*>> files;
  for (const user::ProcessFile& mapped : mapped_files) {
    File*& file = process.files[{mapped.name, mapped.inode}];
    file = file != nullptr ? file : sites_.meet(mapped);
    if (file != nullptr) {
      files.emplace_back(&mapped, file);
      process.may_throw |= file->may_throw;
    }
  }
  // A shell's child has its return probes by the time that it runs a program that can throw.
  NewSites found = {.replaces_returns = follows_children_ && process.may_throw && !could_throw};
  for (const auto& [mapped, file] : files) {
    if (process.stopped.insert(file).second) {
      for (const auto& [offset, stop] : stops_in(*file)) {
        found.sites.push_back({file->module, pid, mapped->path, offset, stop});
      }
    }
    const bool is_new = process.probed.insert(file).second;
    if (is_new || found.replaces_returns || process.lacks_returns.erase(file) != 0) {
      request_sites(pid, *mapped, *file, !is_new, found.sites);
    }
    user::SiteTable::close_if_unused(*file);
  }
  for (const auto& [name, offset] : process.semaphores) {
    if (const std::uint64_t address = user::find_mistaken_semaphore(pid, name, offset)) {
      found.mistaken_semaphores.push_back(address);
    }
  }
  if (found.replaces_returns) {
    process.lacks_returns = process.probed;
    for (const auto& entry : files) {
      process.lacks_returns.erase(entry.second);
    }
  }
  return found;
}

void UserProbes::request_sites(std::int32_t pid, const user::ProcessFile& mapped, File& file,
                               bool only_returns, std::vector<UserSite>& sites) {
  for (const auto& [key, id] : file.sites) {
    const user::Site& site = sites_[id];
    const Probe probe = {name_in(pid, site), signature_for(site)};
    for (Description& description : descriptions_) {
      description.has_matched =
          description.has_matched || pattern_matches(description.pattern, probe.name);
    }
    // Another probe cannot be put where a thread is waiting.
    const bool is_taken = std::ranges::any_of(*file.stops, [&](const user::StopSite& stop) {
      return stop.offset == site.offset && stop.stop == Stop::after_mapping;
    });
    if (is_taken || (only_returns && !site.is_return) ||
        !rows_->filter().wanted_of(probe).is_enabled) {
      continue;
    }
    for (const std::size_t part :
         processes_[pid].may_throw&& site.is_return && !user::never_throws(site.probe)
             ? sites_.exits_for(id, file)
             : std::vector{id}) {
      request_site(pid, part, probe, mapped, sites);
    }
  }
}

void UserProbes::request_site(std::int32_t pid, std::size_t id, const Probe& probe,
                              const user::ProcessFile& mapped, std::vector<UserSite>& sites) {
  const user::Site& site = sites_[id];
  Wish wish =
      site.hit == user::Hit::begins_call
          ? Capture()
          : captures_->wish_for(probe, locate_among(site.arguments, captures_->plan(), copy_size_));
  if (!wish) {
    return;
  }
  const ColumnMask columns = rows_->filter().wanted_of(probe).columns;
  std::vector<Place> places;
  for (std::size_t i = 0; i < std::min(site.arguments.size(), arguments_.size()); ++i) {
    const user::Argument argument = site.arguments[i].value_or(user::Argument());
    places.push_back(argument.place.value_or(Place()));
    if (argument.is_in_memory &&
        (columns & (arguments_[i][0].mask() | arguments_[i][1].mask())) != 0) {
      wish->reads.push_back({argument.address_or_value(i), {.offset = argument.size}});
    }
  }
  sites.push_back({probe.name.text(), pid, mapped.path, site.offset, Stop::none,
                   site.semaphore_offset, site.is_return, static_cast<std::uint32_t>(id),
                   std::move(*wish), std::move(places)});
  if (site.semaphore_offset != 0) {
    processes_[pid].semaphores.emplace(mapped.name, site.semaphore_offset);
  }
}

void UserProbes::fire(const Event& event, const Moment& moment) {
  const user::Site& site = site_of(event);
  const ProbeId probe = offer(moment.thread.pid, event.word(0));
  if (site.hit != user::Hit::fires) {
    constexpr std::size_t stack_pointer = 1 + host::register_sp;
    const std::tuple call = {moment.thread.tid, event.word(stack_pointer), probe};
    if (site.hit == user::Hit::begins_call) {
      open_calls_.insert(call);
    }
    if (site.hit == user::Hit::begins_call || open_calls_.erase(call) == 0) {
      return;
    }
  }
  if (!rows_->fire(probe, moment)) {
    return;
  }
  for (std::size_t i = 0; i < std::min(site.arguments.size(), arguments_.size()); ++i) {
    for (const Column column : arguments_[i]) {
      if (column) {
        rows_->set(column, site.arguments[i] ? site.arguments[i]->value_in(event) : std::nullopt);
      }
    }
  }
}

void UserProbes::note_child_of(std::int32_t pid) {
  for (Description& description : descriptions_) {
    description.has_children |= description.pid == pid;
  }
}

std::optional<std::string> UserProbes::advice(std::string_view description) const {
  for (const Description& known : descriptions_) {
    if (known.has_children && known.pattern.text() == description) {
      ProbeName glob = known.pattern;
      glob.provider.resize(glob.provider.size() - std::to_string(*known.pid).size());
      glob.provider += '*';
      return fmt::format("that is process {} alone; for its children too, write `{}`", *known.pid,
                         glob.text());
    }
  }
  return std::nullopt;
}

void UserProbes::finish() {
  for (const Description& description : descriptions_) {
    if (!description.has_matched && (description.pid || description.is_awaited)) {
      const std::optional<std::string> hint = advice(description.pattern.text());
      report_->add_notice(Notice::remark("library-never-loaded",
                                         "`{}` matched no probe in any library that was loaded{}",
                                         description.pattern.text(), hint ? "; " + *hint : ""));
    }
  }
}

}  // namespace dtq::live
