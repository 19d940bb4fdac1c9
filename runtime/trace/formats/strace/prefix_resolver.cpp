#include "runtime/trace/formats/strace/prefix_resolver.h"

#include <algorithm>
#include <utility>

namespace dtq::strace {

void PrefixResolver::resolve(Record& record) {
  if (record.is_message()) {
    note_message(record);
    return;
  }
  if (record.kind == RecordKind::superseded) {
    remove(record.number);
  }
  if (!std::exchange(has_begun_, true) && record.leader.tid == 0) {
    // A lone "Process N attached" before this record was about the first thread itself.
    tracees_.clear();
    children_.clear();
    add(first_id_);
    is_first_nameless_ = true;
  }
  record.tid = record.leader.tid != 0 ? owner_of_prefixed(record) : owner_of_unprefixed(record);
  follow(record);
}

void PrefixResolver::note_message(const Record& record) {
  if (record.kind == RecordKind::attached) {
    add(record.tid);
    if (is_first_nameless_) {
      children_.insert(record.tid);
    }
  } else if (record.kind == RecordKind::detached && tracees_.size() > 1) {
    // This comes before the end of the thread's last line, so the only thread has to stay.
    remove(record.tid == first_prefix_ ? first_id_ : record.tid);
  }
}

std::int32_t PrefixResolver::owner_of_prefixed(const Record& record) {
  if (is_first_nameless_ && is_first_thread(record)) {
    first_prefix_ = record.leader.tid;
    is_first_nameless_ = false;
    children_.clear();
  }
  const std::int32_t tid = record.leader.tid == first_prefix_ ? first_id_ : record.leader.tid;
  add(tid).has_had_prefix = true;
  alone_.reset();
  return tid;
}

bool PrefixResolver::is_first_thread(const Record& record) const {
  const std::int32_t tid = record.leader.tid;
  if (tid == first_id_) {
    return true;
  }
  if (tracees_.contains(tid) || children_.contains(tid)) {
    return false;
  }
  if (is_first_in_call_) {
    return record.kind == RecordKind::resumed;
  }
  // A stranger is the first thread only if a child would have been announced by now.
  return first_id_ == 0 && !children_.empty() && open_forks_ == 0;
}

std::int32_t PrefixResolver::owner_of_unprefixed(const Record& record) {
  if (alone_) {
    return *alone_;
  }
  if (tracees_.empty()) {
    add(std::exchange(last_child_, 0));
  }
  // There are several only if the log leaves out exits. Parents tend to outlive their children.
  const auto likeliest = std::ranges::min_element(tracees_, {}, [&](const auto& entry) {
    return std::pair(entry.second.is_exiting && record.is_call(), entry.second.rank);
  });
  const std::int32_t tid = likeliest->first;
  boost::unordered::erase_if(tracees_, [&](const auto& entry) {
    return entry.first != tid && (entry.second.has_had_prefix || entry.second.is_exiting);
  });
  alone_ = tid;
  return tid;
}

void PrefixResolver::follow(const Record& record) {
  if (is_first_nameless_ && record.tid == first_id_) {
    is_first_in_call_ = record.is_call() && record.ending == Ending::unfinished;
  }
  if (record.kind == RecordKind::exit) {
    remove(record.tid);
  } else if (record.kind == RecordKind::superseded) {
    add(record.tid).is_exiting = false;
  } else if (record.is_call() && record.call->role == Role::exit) {
    add(record.tid).is_exiting = record.ending == Ending::abandoned;
    alone_.reset();
  } else if (record.is_call() && creates_thread(record.call->role)) {
    open_forks_ += record.ending == Ending::unfinished ? 1 : 0;
    open_forks_ -= record.kind == RecordKind::resumed ? 1 : 0;
    if (record.has_succeeded()) {
      last_child_ = record.created_thread();
    }
    if (record.has_succeeded() && is_first_nameless_) {
      children_.insert(last_child_);
    }
  }
}

PrefixResolver::Tracee& PrefixResolver::add(std::int32_t tid) {
  return tracees_.try_emplace(tid, Tracee{next_rank_++}).first->second;
}

void PrefixResolver::remove(std::int32_t tid) {
  tracees_.erase(tid);
  alone_.reset();
  if (tid == last_child_) {
    last_child_ = 0;
  }
  if (tid == first_id_) {
    is_first_nameless_ = false;
  }
}

}  // namespace dtq::strace
