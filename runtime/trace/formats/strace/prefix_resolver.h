#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <cstdint>
#include <optional>

#include "runtime/trace/formats/strace/record.h"

namespace dtq::strace {

// Says whose each record is, in a log that has no pid column. There a line has "[pid N]" only
// while several threads are traced. So the first thread is nameless until it has company, and a
// line without the prefix belongs to whichever thread is left.
class PrefixResolver {
 public:
  // `first_id` is what the first thread's records are to say, or 0 if its id is not known.
  explicit PrefixResolver(std::int32_t first_id) : first_id_(first_id) {}

  // Takes every record in turn, messages too, and sets its `tid`.
  void resolve(Record& record);

  // The id in the first thread's prefixes, or 0 if none has been seen.
  std::int32_t first_prefix() const { return first_prefix_; }

 private:
  struct Tracee {
    // Counts up in order of appearance.
    std::uint64_t rank;
    bool has_had_prefix = false;
    bool is_exiting = false;
  };

  void note_message(const Record& record);
  std::int32_t owner_of_prefixed(const Record& record);
  std::int32_t owner_of_unprefixed(const Record& record);
  bool is_first_thread(const Record& record) const;
  void follow(const Record& record);
  Tracee& add(std::int32_t tid);
  void remove(std::int32_t tid);

  std::int32_t first_id_;
  std::int32_t first_prefix_ = 0;
  // The first thread is running, and has had no prefix yet.
  bool is_first_nameless_ = false;
  bool is_first_in_call_ = false;
  int open_forks_ = 0;
  // Those that the log has announced while the first thread was nameless.
  boost::unordered_flat_set<std::int32_t> children_;
  // The latest child, until it exits.
  std::int32_t last_child_ = 0;

  boost::unordered_flat_map<std::int32_t, Tracee> tracees_;
  std::uint64_t next_rank_ = 0;
  bool has_begun_ = false;
  // The owner of the last line, if that had no prefix.
  std::optional<std::int32_t> alone_;
};

}  // namespace dtq::strace
