#include "runtime/trace/formats/logs/log_threads.h"

#include <string>

#include "runtime/trace/formats/records/packing.h"

namespace dtq::logs {
namespace {

constexpr std::size_t journal_buffer_size = std::size_t{256} << 10;
// For every thread, where none has variables.
constexpr std::uint32_t shared_slot = 1;

}  // namespace

LogThreads::LogThreads(const Layout& layout, StringPool& strings, bool needs_slots)
    : layout_(&layout), strings_(&strings), unknown_(strings.pin("<unknown>")) {
  if (!needs_slots) {
    journal_.emplace("remember the names of a log's threads", journal_buffer_size);
  }
}

const ThreadIdentity& LogThreads::current() {
  const records::Value process = (*layout_)[Role::pid];
  const records::Value task = (*layout_)[Role::tid];
  std::int32_t pid = process.text.empty() ? 0 : numbers_.number(process);
  const std::int32_t tid = task.text.empty() ? pid : numbers_.number(task);
  if (process.text.empty()) {
    pid = tid;
    has_lacked_ids_ |= task.text.empty();
  }

  const std::string_view name = (*layout_)[Role::comm].text;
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

LogThreads::Recent LogThreads::recall(std::int32_t pid, std::int32_t tid, bool needs_name) {
  if (journal_ && needs_name && journal_->size() > 0) {
    replay_journal();
  }
  const ThreadIdentity thread =
      journal_ ? ThreadIdentity{shared_slot, pid, tid, unknown_} : entry_of(pid, tid);
  // Without a name, the record's own is sure to be noted.
  return {thread, journal_ ? std::string_view() : (*strings_)[thread.execname]};
}

void LogThreads::rename(Recent& recent, std::string_view name) {
  ThreadIdentity& thread = recent.thread;
  thread.execname = strings_->pin(name);
  recent.name = (*strings_)[thread.execname];
  if (journal_) {
    journal_->append({reinterpret_cast<const char*>(&thread), sizeof thread});
  } else {
    entry_of(thread.pid, thread.tid).execname = thread.execname;
  }
}

ThreadIdentity& LogThreads::entry_of(std::int32_t pid, std::int32_t tid) {
  const std::uint64_t key =
      (std::uint64_t{static_cast<std::uint32_t>(pid)} << 32) | static_cast<std::uint32_t>(tid);
  const auto slot = static_cast<std::uint32_t>(threads_.size() + 1);
  return threads_.try_emplace(key, ThreadIdentity{slot, pid, tid, unknown_}).first->second;
}

void LogThreads::replay_journal() {
  std::string bytes(journal_buffer_size, '\0');
  for (std::uint64_t offset = 0; offset < journal_->size();) {
    std::string_view rest(bytes.data(), journal_->read(offset, bytes));
    for (; rest.size() >= sizeof(ThreadIdentity); offset += sizeof(ThreadIdentity)) {
      const auto thread = records::unpack<ThreadIdentity>(rest);
      entry_of(thread.pid, thread.tid).execname = thread.execname;
    }
  }
  journal_.reset();
}

}  // namespace dtq::logs
