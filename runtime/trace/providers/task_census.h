// What the events read so far say about each task. An early event may give only a tid, where a
// later one gives the name and the process too.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/abi/string_pool.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq {

// Two fields of a tracepoint that give a task and the name that it has at the time.
struct Mention {
  PayloadField tid;
  PayloadField name;
};

// For sched_switch, the task that leaves and then the one that arrives.
std::vector<Mention> mentions_in(const TracepointFormat& format);

// The first word on each matter stands.
class TaskCensus {
 public:
  void note(const Event& event, std::span<const Mention> mentions);

  // These give unknown_id, or an empty name, if the trace does not tell.
  std::int32_t process_of(std::int32_t tid) const;
  std::string_view first_name_of(std::int32_t tid) const;
  std::int32_t first_running_on(std::int32_t cpu) const;

 private:
  struct Entry {
    std::int32_t pid = unknown_id;
    StringId name = null_string;
  };

  // A build starts millions of processes, but the kernel numbers them in turn and few names recur.
  static constexpr std::uint32_t page_size = 32;
  using Page = std::array<Entry, page_size>;

  void note_process(TaskId task);
  void note_name(std::int32_t tid, std::string_view name);
  Entry& entry_of(std::uint32_t tid);
  Entry find(std::uint32_t tid) const;

  boost::unordered_flat_map<std::uint32_t, std::unique_ptr<Page>> pages_;
  StringPool names_;
  boost::unordered_flat_map<std::int32_t, std::int32_t> running_;
};

}  // namespace dtq
