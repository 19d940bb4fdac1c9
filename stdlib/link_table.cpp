#include "stdlib/link_table.h"

#include <algorithm>
#include <filesystem>

namespace dtq {
namespace {

namespace fs = std::filesystem;

Link read_link(const std::string& path) {
  std::error_code error;
  const fs::path target = fs::read_symlink(path, error);
  if (!target.is_absolute() || path.starts_with('/')) {
    return {target};
  }
  // The trace does not say where it began, so its paths must stay relative to be compared.
  const fs::path inside = target.lexically_relative(fs::current_path(error));
  return inside.empty() || *inside.begin() == ".." ? Link{target} : Link{inside, false};
}

}  // namespace

const Link& LinkTable::operator[](const std::string& path) {
  const auto [entry, is_new] = links_.try_emplace(path);
  const auto holds_it = [&](const std::string& folder) { return path.starts_with(folder); };
  if (is_new && std::ranges::none_of(surveyed_, holds_it)) {
    entry->second = read_link(path);
  }
  return entry->second;
}

LinkTable::Links LinkTable::take(const std::string& path) {
  Links taken;
  if (auto own = links_.extract(path)) {
    taken[""] = std::move(own.mapped());
  }
  for (auto entry = links_.lower_bound(path + '/');
       entry != links_.end() && entry->first.starts_with(path + '/'); entry = links_.erase(entry)) {
    taken[entry->first.substr(path.size())] = std::move(entry->second);
  }
  return taken;
}

void LinkTable::rename(const std::string& from, const std::string& to, bool exchanges) {
  // The file system may be ahead of the trace, so where no link was found it is asked again.
  const auto put = [&](const Links& links, const std::string& path) {
    for (const auto& [rest, link] : links) {
      if (!link.target.empty()) {
        links_[path + rest] = link;
      }
    }
  };
  const Links moved = take(from);
  const Links replaced = take(to);
  put(exchanges ? replaced : Links(), from);
  put(moved, to);
}

void LinkTable::survey(const std::string& folder) {
  // Past this, a link is seen only if it is still there.
  constexpr int most_entries = 200'000;
  std::error_code error;
  const fs::path top = fs::canonical(folder, error);
  fs::recursive_directory_iterator entry(top, fs::directory_options::skip_permission_denied, error);
  for (int count = 0; !error && entry != fs::end(entry) && count < most_entries; ++count) {
    if (std::error_code ignored; entry->is_symlink(ignored)) {
      (*this)[entry->path()];
    } else if (entry->path() == "/proc" || entry->path() == "/sys") {
      entry.disable_recursion_pending();
    }
    entry.increment(error);
  }
  if (!error && entry == fs::end(entry) && top.has_filename()) {
    surveyed_.push_back(top / "");
  }
}

}  // namespace dtq
