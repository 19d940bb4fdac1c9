#include "runtime/trace/live/user/site_table.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "runtime/trace/model/notice.h"

namespace dtq::live::user {

void SiteTable::add_pattern(const ProbeName& pattern) {
  if (std::ranges::count(patterns_, pattern) != 0) {
    return;
  }
  patterns_.push_back(pattern);
  for (auto& entry : files_) {
    search(entry.second, pattern);
  }
}

SiteTable::File* SiteTable::meet(const ProcessFile& mapped) {
  struct stat status = {};
  if (stat(mapped.path.c_str(), &status) != 0) {
    return nullptr;
  }
  const std::tuple key = {status.st_dev, status.st_ino, status.st_mtim.tv_sec,
                          status.st_mtim.tv_nsec};
  if (const auto known = files_.find(key); known != files_.end()) {
    return &known->second;
  }
  std::optional<ProgramFile> program = ProgramFile::open(mapped.path);
  if (!program) {
    return nullptr;
  }
  const std::string module = std::filesystem::path(mapped.name).filename();
  // The C library has handlers too, but only to clean up after a thread.
  const bool may_throw =
      program->handles_exceptions() && !is_c_library(module) && !module.starts_with("libpthread");
  File& file = files_.emplace(key, File{module, std::move(program), may_throw}).first->second;
  for (const ProbeName& pattern : patterns_) {
    search(file, pattern);
  }
  return &file;
}

void SiteTable::close_if_unused(File& file) {
  if (file.sites.empty()) {
    file.program.reset();
  }
}

void SiteTable::search(File& file, const ProbeName& pattern) {
  ProbeName any_provider = pattern;
  any_provider.provider.clear();
  for (Site& site : find_sites(pattern, file.module, *file.program, *report_)) {
    // A site that the description matches already under another name must not fire twice for it.
    const auto [first, last] = file.sites.equal_range({site.offset, site.is_return});
    const bool is_known = std::any_of(first, last, [&](const auto& entry) {
      const ProbeName& name = sites_[entry.second].probe;
      return name == site.probe ||
             (name.provider == site.probe.provider && pattern_matches(any_provider, name));
    });
    if (!is_known) {
      file.sites.emplace(std::pair(site.offset, site.is_return), sites_.size());
      sites_.push_back(std::move(site));
    }
  }
}

const std::vector<std::size_t>& SiteTable::exits_for(std::size_t id, File& file) {
  const auto [entry, is_new] = exits_.try_emplace(id);
  std::vector<std::size_t>& ids = entry->second;
  if (!is_new) {
    return ids;
  }
  const Site& whole = sites_[id];
  const auto exits = find_exits(*file.program, whole.offset);
  if (!exits) {
    report_->add_notice(
        Notice::gap("returns-not-found",
                    "in {}, some functions get no return probe, since their code cannot be decoded",
                    file.module));
    return ids;
  }
  const auto add = [&](std::uint64_t offset, Hit hit, bool has_result) {
    ids.push_back(sites_.size());
    sites_.push_back({whole.probe, offset, 0, false,
                      has_result ? whole.arguments : Arguments(whole.arguments.size()), hit});
  };
  const bool has_shared = std::ranges::any_of(*exits, &FunctionExit::is_shared);
  for (const FunctionExit& exit : *exits) {
    add(exit.offset, has_shared && exit.offset != whole.offset ? Hit::fires_in_call : Hit::fires,
        !exit.is_jump);
  }
  if (has_shared) {
    add(whole.offset, Hit::begins_call, false);
  }
  return ids;
}

}  // namespace dtq::live::user
