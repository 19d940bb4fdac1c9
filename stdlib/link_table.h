// Which paths are links: as the trace has made and removed them, and otherwise as this machine's
// file system has them. A relative path begins where the trace does.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace dtq {

struct Link {
  // Empty if the path is no link.
  std::string target = {};
  // Whether a relative target begins at the link's folder, as a symbolic link's does.
  bool is_symbolic = true;
};

class LinkTable {
 public:
  // No folder of any of these paths may be a link.
  const Link& operator[](const std::string& path);
  void set(const std::string& path, Link link) { links_[path] = std::move(link); }
  void rename(const std::string& from, const std::string& to, bool exchanges);

  // Takes note of the links below a folder now, since by the time that an event is handled some may
  // be gone, and others made.
  void survey(const std::string& folder);

 private:
  using Links = std::map<std::string, Link>;

  // Removes a path and all below it. What is given back lacks the path at the front.
  Links take(const std::string& path);

  Links links_;
  // Each with a slash at its end. Below these, all links are known.
  std::vector<std::string> surveyed_;
};

}  // namespace dtq
