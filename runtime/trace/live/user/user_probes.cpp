#include "runtime/trace/live/user/user_probes.h"

#include <fmt/format.h>
#include <sys/user.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <iterator>
#include <string_view>

#include "runtime/base/error.h"
#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/live/user/argument.h"
#include "runtime/trace/model/notice.h"

namespace dtq::live {
namespace {

// These are not worth a look into the target's files.
constexpr auto kernel_providers =
    std::to_array<std::string_view>({"cpc", "event", "intr", "io", "lockstat", "proc", "profile",
                                     "sched", "sdt", "snapshot", "syscall", "sysinfo", "vminfo"});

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

}  // namespace

// A provider ends with its process's id. A glob, or one without an id, is of the target.
std::optional<std::int32_t> UserProbes::process_named_by(const ProbeName& pattern) const {
  const std::string& provider = pattern.provider;
  const std::size_t digits = provider.find_last_not_of("0123456789") + 1;
  if (digits == provider.size() ||
      (target_.pid && provider.ends_with(std::to_string(*target_.pid)) &&
       !provider.starts_with("pid"))) {
    const bool is_kernels = std::ranges::count(kernel_providers, provider) != 0;
    return is_kernels || (provider.empty() && pattern != ProbeName()) ? std::nullopt : target_.pid;
  }
  std::int32_t pid = 0;
  std::from_chars(provider.data() + digits, provider.data() + provider.size(), pid);
  return pid;
}

void UserProbes::require_traced(std::int32_t pid) const {
  if (!TaskStatus(pid)) {
    throw Error(fmt::format("there is no process {}", pid));
  }
  if (target_.pid && pid != target_.pid &&
      std::ranges::count(list_family(*target_.pid), pid) == 0) {
    throw Error(fmt::format("process {} is not traced; the one that is has the id `$target`", pid));
  }
}

bool UserProbes::discover(const ProbeName& pattern) {
  const std::optional<std::int32_t> pid = process_named_by(pattern);
  if (!pid || (!user::is_pid_provider(pattern.provider, *pid) && !TaskStatus(*pid))) {
    return false;
  }
  require_traced(*pid);
  // The kernel tells which process a probe is for by the memory of its first thread.
  if (!pattern.provider.empty() && TaskStatus(*pid).is_zombie()) {
    throw Error(
        fmt::format("Linux puts no probes in process {}, whose first thread has ended", *pid));
  }
  Process& process = processes_[*pid];
  if (process.files.empty()) {
    for (const user::ProcessFile& file : is_command(*pid)
                                             ? user::expected_files(target_.command->path())
                                             : user::mapped_files(*pid)) {
      meet(*pid, file);
    }
  }
  Description& description = process.descriptions.emplace_back(pattern);
  bool has_module = false;
  for (auto& [name, file] : process.files) {
    if (file) {
      offer(*pid, description, *file);
      has_module |= pattern_matches({"", pattern.module, "", ""}, {"", file->module, "", ""});
    }
  }
  const bool is_awaited = !has_module && pattern.provider.ends_with(std::to_string(*pid));
  if (is_awaited) {
    report_->add_notice(Notice::remark(
        "library-awaited", "`{}` waits until the process loads such a library", pattern.text()));
  }
  return is_awaited;
}

// Null if the file is not ELF.
UserProbes::File* UserProbes::meet(std::int32_t pid, const user::ProcessFile& file) {
  Process& process = processes_[pid];
  const auto [entry, is_new] = process.files.try_emplace(file.name);
  if (std::optional<user::ProgramFile> program =
          is_new ? user::ProgramFile::open(file.path) : std::nullopt) {
    entry->second.emplace(std::move(*program), std::filesystem::path(file.name).filename());
    for (Description& description : process.descriptions) {
      offer(pid, description, *entry->second);
    }
  }
  return entry->second ? &*entry->second : nullptr;
}

void UserProbes::offer(std::int32_t pid, Description& description, File& file) {
  for (user::Site& site :
       user::find_sites(description.pattern, pid, file.module, file.program, *report_)) {
    description.has_matched |= pattern_matches(description.pattern, site.probe);
    // A site that the description matches already under another name must not fire twice for it.
    const auto [first, last] = file.sites.equal_range({site.offset, site.is_return});
    const bool is_offered = std::any_of(first, last, [&](const auto& entry) {
      const ProbeName& name = sites_[entry.second].site.probe;
      return name == site.probe || pattern_matches(description.pattern, name);
    });
    if (!is_offered) {
      const ProbeId probe = rows_->offer(site.probe, signature_for(site, pid));
      file.sites.emplace(std::pair(site.offset, site.is_return), sites_.size());
      sites_.push_back({std::move(site), probe, pid});
    }
  }
}

// A function's arguments have no types.
const Signature* UserProbes::signature_for(const user::Site& site, std::int32_t pid) {
  std::vector<std::string> types;
  if (!user::is_pid_provider(site.probe.provider, pid)) {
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
  for (auto& [pid, process] : processes_) {
    std::erase_if(
        process.descriptions, [&, id = std::to_string(pid)](const Description& description) {
          const std::string& provider = description.pattern.provider;
          return !description.has_matched && !provider.ends_with(id) && !provider.ends_with('*');
        });
  }
  std::erase_if(processes_, [](const auto& entry) { return entry.second.descriptions.empty(); });
  if (processes_.empty()) {
    return;
  }
  captures_ = captures;
  copy_size_ = static_cast<Word>(request.copy_size);
  for (int index = 0; index < most_arguments; ++index) {
    arguments_.push_back(
        {rows_->plan().argument_column(index), rows_->column(fmt::format("args[{}]", index))});
  }
  for (const auto& entry : processes_) {
    request_linker_site(entry.first, request);
  }
  request.user_sites = sites_of_new_files(/*has_command_run=*/false);
  request.find_new_sites = [this] { return sites_of_new_files(/*has_command_run=*/true); };
}

// The linker calls an empty function for a debugger's sake, before and after it maps libraries and
// before it runs any of their code. A command that has no linker waits at its first instruction.
void UserProbes::request_linker_site(std::int32_t pid, Request& request) {
  std::map<std::string, std::optional<File>>& files = processes_[pid].files;
  for (auto& [name, file] : files) {
    std::optional<std::uint64_t> offset;
    if (file && file->module.starts_with("ld-")) {
      offset = file->program.find_function("_dl_debug_state");
    } else if (file && is_command(pid) && files.size() == 1) {
      offset = file->program.entry_offset();
    }
    if (offset) {
      request.linker_sites.push_back({"the dynamic linker's", pid, file->program.path(), *offset});
      // Another probe cannot be put there while a thread waits in this one.
      file->waiting_offset = offset;
    }
  }
}

std::vector<UserSite> UserProbes::sites_of_new_files(bool has_command_run) {
  std::vector<UserSite> sites;
  for (const auto& [pid, process] : processes_) {
    if (is_command(pid) && !has_command_run) {
      continue;
    }
    const std::vector<user::ProcessFile> files = user::mapped_files(pid);
    for (const user::ProcessFile& mapped : files) {
      meet(pid, mapped);
    }
    for (const user::ProcessFile& mapped : files) {
      if (File* file = meet(pid, mapped)) {
        request_sites(pid, mapped, *file, sites);
      }
    }
  }
  return sites;
}

void UserProbes::request_sites(std::int32_t pid, const user::ProcessFile& mapped, File& file,
                               std::vector<UserSite>& sites) {
  if (std::exchange(file.is_attached, true)) {
    return;
  }
  const bool has_exceptions = may_throw(pid);
  for (const auto& [key, id] : file.sites) {
    if (!rows_->filter()[sites_[id].probe].is_enabled ||
        sites_[id].site.offset == file.waiting_offset) {
      continue;
    }
    for (const std::size_t part :
         has_exceptions&& sites_[id].site.is_return ? replace_return(id, file) : std::vector{id}) {
      request_site(part, mapped, sites);
    }
  }
}

// The C library has handlers too, but only to clean up after a thread.
bool UserProbes::may_throw(std::int32_t pid) {
  return std::ranges::any_of(processes_[pid].files, [](const auto& entry) {
    const std::optional<File>& file = entry.second;
    return file && file->program.handles_exceptions() && !file->module.starts_with("libc.so") &&
           !file->module.starts_with("libc-") && !file->module.starts_with("libpthread");
  });
}

// Adds sites at the function's exits, and gives their ids.
std::vector<std::size_t> UserProbes::replace_return(std::size_t id, File& file) {
  const OfferedSite whole = sites_[id];
  const auto exits = user::find_exits(file.program, whole.site.offset);
  if (!exits) {
    report_->add_notice(
        Notice::gap("returns-not-found",
                    "in {}, some functions get no return probe, since their code cannot be decoded",
                    file.module));
    return {};
  }
  std::vector<std::size_t> ids;
  const auto add = [&](std::uint64_t offset, Hit hit, bool has_result) {
    user::Site site = {whole.site.probe, offset, 0, false, whole.site.arguments};
    if (!has_result) {
      site.arguments.assign(site.arguments.size(), std::nullopt);
    }
    ids.push_back(sites_.size());
    sites_.push_back({std::move(site), whole.probe, whole.pid, hit});
  };
  const bool has_shared = std::ranges::any_of(*exits, &user::FunctionExit::is_shared);
  for (const user::FunctionExit& exit : *exits) {
    add(exit.offset,
        has_shared && exit.offset != whole.site.offset ? Hit::fires_in_call : Hit::fires,
        !exit.is_jump);
  }
  if (has_shared) {
    add(whole.site.offset, Hit::begins_call, false);
  }
  return ids;
}

void UserProbes::request_site(std::size_t id, const user::ProcessFile& mapped,
                              std::vector<UserSite>& sites) {
  const auto& [site, probe, pid, hit] = sites_[id];
  Wish wish = hit == Hit::begins_call
                  ? Capture()
                  : captures_->wish_for(
                        {&probe, 1}, locate_among(site.arguments, captures_->plan(), copy_size_));
  if (!wish) {
    return;
  }
  std::vector<Place> places;
  for (std::size_t i = 0; i < std::min(site.arguments.size(), arguments_.size()); ++i) {
    const user::Argument argument = site.arguments[i].value_or(user::Argument());
    places.push_back(argument.place.value_or(Place()));
    if (argument.is_in_memory && (rows_->filter()[probe].columns &
                                  (arguments_[i][0].mask() | arguments_[i][1].mask())) != 0) {
      wish->reads.push_back({argument.address_or_value(i), {.offset = argument.size}});
    }
  }
  sites.push_back({site.probe.text(), pid, mapped.path, site.offset, site.semaphore_offset,
                   site.is_return, static_cast<std::uint32_t>(id), std::move(*wish),
                   std::move(places)});
  if (site.semaphore_offset != 0) {
    sites.back().mistaken_semaphore =
        user::find_mistaken_semaphore(pid, mapped.name, site.semaphore_offset);
  }
}

void UserProbes::fire(const Event& event, const Moment& moment) {
  const auto& [site, probe, pid, hit] = sites_[event.word(0)];
  if (hit != Hit::fires) {
    constexpr std::size_t stack_pointer = 1 + (offsetof(user_regs_struct, rsp) / sizeof(Word));
    const std::tuple call = {moment.thread.tid, event.word(stack_pointer), probe};
    if (hit == Hit::begins_call) {
      open_calls_.insert(call);
    }
    if (hit == Hit::begins_call || open_calls_.erase(call) == 0) {
      return;
    }
  }
  // A child of vfork runs in its parent's memory, probes and all.
  if (moment.thread.pid != pid || !rows_->fire(probe, moment)) {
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

void UserProbes::finish() {
  for (const auto& entry : processes_) {
    for (const Description& description : entry.second.descriptions) {
      if (!description.has_matched &&
          description.pattern.provider.ends_with(std::to_string(entry.first))) {
        report_->add_notice(Notice::remark("library-never-loaded",
                                           "`{}` matched no probe in any library that was loaded",
                                           description.pattern.text()));
      }
    }
  }
}

}  // namespace dtq::live
