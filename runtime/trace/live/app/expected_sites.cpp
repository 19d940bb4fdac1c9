#include "runtime/trace/live/app/expected_sites.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/live/user/process_files.h"

namespace dtq::live::app {
namespace {

class SiteGatherer {
 public:
  void add(const std::vector<user::ProcessFile>& files) {
    for (const user::ProcessFile& file : files) {
      if (names_.insert(file.name).second) {
        std::ranges::move(read_descriptions(file.path), std::back_inserter(sites_));
      }
    }
  }

  std::vector<Description> take() { return std::move(sites_); }

 private:
  std::set<std::string> names_;
  std::vector<Description> sites_;
};

// Only their notes are read: listing a file's libraries would run the linker that it names.
std::vector<user::ProcessFile> files_named_by(const Command& command) {
  constexpr std::size_t most_files = 64;
  std::vector<user::ProcessFile> files;
  for (std::string word : command.words()) {
    std::ranges::replace_if(
        word, [](char c) { return std::string_view("=:;&|()'\"").find(c) != std::string::npos; },
        ' ');
    std::istringstream parts(word);
    for (std::string part; files.size() < most_files && parts >> part;) {
      files.push_back({part, part});
    }
  }
  return files;
}

}  // namespace

std::vector<Description> loaded_sites(std::int32_t pid) {
  SiteGatherer sites;
  sites.add(user::mapped_files(pid));
  return sites.take();
}

std::vector<Description> expected_sites(const Target& target) {
  SiteGatherer sites;
  if (target.command != nullptr) {
    sites.add(user::expected_files(target.command->path()));
    sites.add(files_named_by(*target.command));
  } else if (target.pid) {
    for (const TaskId& task : list_process_tree(*target.pid)) {
      if (task.pid == task.tid) {
        sites.add(user::mapped_files(task.pid));
      }
    }
  }
  return sites.take();
}

}  // namespace dtq::live::app
