#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"

namespace dtq::perfetto {

// What process trees and descriptors say of processes and threads. They can come anywhere in a
// trace, and hold for all of it.
class Tasks {
 public:
  void add_tree(std::string_view tree);
  // These give the ids that the descriptor has.
  std::int32_t add_process(std::string_view descriptor);
  TaskId add_thread(std::string_view descriptor);

  // Empty if the trace does not tell.
  std::string_view process_name(std::int32_t pid) const;
  std::string_view thread_name(TaskId id) const;

  // Tells of them all, as tasks that were there before the trace.
  void add_events(EventBlock& events) const;

 private:
  struct Process {
    std::optional<std::int32_t> parent;
    std::string name;
    // Whether it has named itself, which counts for more than its command line.
    bool is_described = false;
  };

  void add_listed_process(std::string_view listed);
  void name_thread(TaskId id, std::string_view name);

  std::map<std::int32_t, Process> processes_;
  // Their names, by pid and tid.
  std::map<std::pair<std::int32_t, std::int32_t>, std::string> threads_;
};

}  // namespace dtq::perfetto
