#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/abi/batch.h"
#include "runtime/abi/string_pool.h"
#include "runtime/base/input/spill_file.h"
#include "runtime/trace/formats/logs/layout.h"
#include "runtime/trace/formats/records/task_numbers.h"

namespace dtq::logs {

// The threads that a log's records name.
//
// A log never says that a thread has ended, so a table of them only grows. It takes one to give
// each thread a slot, or its last name to a record that has none. Until either is needed, the names
// go to a journal on disk instead.
class LogThreads {
 public:
  LogThreads(const Layout& layout, StringPool& strings, bool needs_slots);

  // The thread of the record at hand. It keeps its last name if the record gives none.
  const ThreadIdentity& current();

  const records::TaskNumbers& numbers() const { return numbers_; }
  // Whether some record had neither a pid nor a tid, or no name for its thread.
  bool has_lacked_ids() const { return has_lacked_ids_; }
  bool has_lacked_names() const { return has_lacked_names_; }

 private:
  struct Recent {
    // Its slot is 0 until it is first used.
    ThreadIdentity thread;
    std::string_view name;
  };

  Recent recall(std::int32_t pid, std::int32_t tid, bool needs_name);
  void rename(Recent& recent, std::string_view name);
  ThreadIdentity& entry_of(std::int32_t pid, std::int32_t tid);
  void replay_journal();

  const Layout* layout_;
  StringPool* strings_;
  StringId unknown_;
  records::TaskNumbers numbers_;
  std::array<Recent, 1024> recent_ = {};
  // Each thread that was given a name, in turn. Nothing once the table is in use.
  std::optional<SpillFile> journal_;
  // By pid and tid together.
  boost::unordered_flat_map<std::uint64_t, ThreadIdentity> threads_;
  bool has_lacked_ids_ = false;
  bool has_lacked_names_ = false;
};

}  // namespace dtq::logs
