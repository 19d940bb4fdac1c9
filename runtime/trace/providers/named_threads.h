#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/abi/batch.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/abi/frame.h"
#include "runtime/abi/string_pool.h"
#include "runtime/base/input/spill_file.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/thread_table.h"

namespace dtq {

// The threads that a log's records name.
//
// A log never says that a thread has ended, so a table of them only grows. It takes one to give
// each thread a slot, or its last name to a record that has none. Until either is needed, the names
// go to a journal on disk instead.
class NamedThreads {
 public:
  NamedThreads(StringPool& strings, const CapturePlan& plan);

  // The thread of a record. It keeps its last name if the record gives none.
  [[gnu::always_inline]] const Thread& find(const Event& record) {
    const auto [pid, tid] = record.header.task();
    const std::string_view name = reads_names_ ? record.text(name_part) : "";
    Recent& recent = recent_[static_cast<std::uint32_t>(tid) % recent_.size()];
    if (recent.thread.tid != tid || recent.thread.pid != pid || recent.thread.slot == 0) {
      recent = recall(pid, tid, name.empty());
    }
    if (!name.empty() && !is_same_name(recent.name, name)) {
      rename(recent, name);
    }
    has_lacked_names_ |= recent.thread.execname == unknown_;
    return recent.thread;
  }

  // Gives each record of the block that has no name its thread's last one.
  void complete_names(EventBlock& block);

  // Whether some record had no name for its thread.
  bool has_lacked_names() const { return has_lacked_names_; }

 private:
  struct Recent {
    // Its slot is 0 until it is first used.
    Thread thread;
    std::string_view name;
  };

  Recent recall(std::int32_t pid, std::int32_t tid, bool needs_name);
  void rename(Recent& recent, std::string_view name);
  ThreadIdentity& entry_of(std::int32_t pid, std::int32_t tid);
  void replay_journal();

  StringPool* strings_;
  StringId unknown_;
  bool reads_names_;
  std::array<Recent, 1024> recent_ = {};
  // Each thread that was given a name, in turn. Nothing once the table is in use.
  std::optional<SpillFile> journal_;
  // By pid and tid together.
  boost::unordered_flat_map<std::uint64_t, ThreadIdentity> threads_;
  bool has_lacked_names_ = false;
  ByteBuffer incomplete_;
};

}  // namespace dtq
