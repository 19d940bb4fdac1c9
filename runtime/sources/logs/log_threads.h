#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>

#include "runtime/abi/batch.h"
#include "runtime/sources/logs/layout.h"
#include "runtime/sources/records/task_numbers.h"
#include "runtime/strings/string_pool.h"

namespace dtq::logs {

// The threads that a log's records name. A log never says that one has ended.
class LogThreads {
 public:
  LogThreads(const Layout& layout, StringPool& strings);

  // The thread of the record at hand. It keeps its last name if the record gives none.
  const ThreadIdentity& current();

  const records::TaskNumbers& numbers() const { return numbers_; }
  // Whether some record had neither a pid nor a tid, or no name for its thread.
  bool has_lacked_ids() const { return has_lacked_ids_; }
  bool has_lacked_names() const { return has_lacked_names_; }

 private:
  const Layout* layout_;
  StringPool* strings_;
  StringId unknown_;
  records::TaskNumbers numbers_;
  // By pid and tid together.
  boost::unordered_flat_map<std::uint64_t, ThreadIdentity> threads_;
  bool has_lacked_ids_ = false;
  bool has_lacked_names_ = false;
};

}  // namespace dtq::logs
