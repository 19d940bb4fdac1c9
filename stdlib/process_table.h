// What the libraries' clauses have learnt about each process: the state that D cannot keep, since
// it can neither copy a table at a fork nor share an open file between two descriptors.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "runtime/base/word.h"
#include "stdlib/descriptor_table.h"
#include "stdlib/link_table.h"

namespace dtq {

// What the trace does not tell of a name, and of a number.
inline constexpr std::string_view unknown_name = "<unknown>";
inline constexpr Word unknown_number = -1;

// A path as far as the trace tells it.
struct Path {
  // It may be relative, or begin with "<unknown>".
  std::string text = std::string(unknown_name);
  // Whether it is known to pass through no symbolic link, so that ".." can be worked out.
  bool is_physical = false;

  bool is_absolute() const { return text.starts_with('/'); }
  // What `name` leads to from this directory.
  Path operator/(std::string_view name) const;
};

// Descriptors that come of one open, by dup or by fork, share this.
struct OpenFile {
  Path path;
  Word flags = unknown_number;
  Word offset = unknown_number;
  // A socket's address family, or AF_UNSPEC.
  Word family = 0;
  Word protocol = unknown_number;
  // A socket's ends. Empty if they are unknown.
  std::string local = {};
  std::string peer = {};
  // Set once a script has asked for it. It is among the table's open ids while it lasts.
  std::shared_ptr<const Word> id = {};
};

struct ProgramArguments {
  std::string text = {};
  Word count = 0;
  bool is_whole = false;
};

struct Process {
  std::optional<ProgramArguments> arguments;
  // Those of an execve that has begun.
  std::optional<ProgramArguments> next_arguments;
  // Until the trace tells it, paths are relative to where the process was first seen.
  Path directory = {"."};
  Path root;
  DescriptorTable descriptors;
  bool has_exited = false;
};

class ProcessTable {
 public:
  Process& operator[](Word pid) { return processes_[pid]; }
  const Process* find(Word pid) const;

  void fork(Word parent, Word child);
  // A process can still be asked about for a while, as its last probes fire.
  void exit(Word pid);

  Word id_of(OpenFile& file);
  // From then on, the processes that have exited have no descriptors.
  bool is_open(Word id);

  // For progenyof(). These outlast their processes, so that a grandchild keeps its ancestors.
  std::unordered_map<Word, Word> parents;
  // By path, the files that were open before the run.
  std::map<std::string, std::weak_ptr<OpenFile>> found_files;
  LinkTable links;
  // What passed_fds() gives.
  std::string passed_descriptors;
  // The notices that are given once.
  bool has_told_of_arguments = false;
  bool has_told_of_closes = false;

 private:
  std::unordered_map<Word, Process> processes_;
  std::deque<Word> exits_;
  // How many of the latest of those still have their descriptors.
  std::size_t unclosed_exits_ = 0;
  std::shared_ptr<std::unordered_set<Word>> open_ids_ =
      std::make_shared<std::unordered_set<Word>>();
  Word last_id_ = 0;
};

}  // namespace dtq
