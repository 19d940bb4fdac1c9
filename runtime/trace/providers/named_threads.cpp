#include "runtime/trace/providers/named_threads.h"

#include <cstddef>
#include <string>

#include "runtime/base/input/cursor.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq {
namespace {

constexpr std::size_t journal_buffer_size = std::size_t{256} << 10;
// For every thread, where none has variables.
constexpr std::uint32_t shared_slot = 1;

}  // namespace

NamedThreads::NamedThreads(StringPool& strings, const CapturePlan& plan)
    : strings_(&strings), unknown_(strings.pin("<unknown>")), reads_names_(plan.reads_execname) {
  if (plan.order == EventOrder::any) {
    journal_.emplace("remember the names of a log's threads", journal_buffer_size);
  }
}

void NamedThreads::complete_names(EventBlock& block) {
  bool has_all = true;
  for (std::string_view rest = block.events(); has_all && !rest.empty();) {
    has_all = take_event(rest).part(name_part).has_value();
  }
  for (std::string_view rest = has_all ? block.events() : block.take_events(incomplete_);
       !rest.empty();) {
    const Event record = take_event(rest);
    const StringId name = find(record).execname;
    if (!has_all) {
      block.add(record);
      block.add_part({name_part, (*strings_)[name]});
    }
  }
}

NamedThreads::Recent NamedThreads::recall(std::int32_t pid, std::int32_t tid, bool needs_name) {
  if (journal_ && needs_name && journal_->size() > 0) {
    replay_journal();
  }
  const ThreadIdentity thread =
      journal_ ? ThreadIdentity{shared_slot, pid, tid, unknown_} : entry_of(pid, tid);
  // Without a name, the record's own is sure to be noted.
  return {{thread, std::nullopt}, journal_ ? std::string_view() : (*strings_)[thread.execname]};
}

void NamedThreads::rename(Recent& recent, std::string_view name) {
  ThreadIdentity& thread = recent.thread;
  thread.execname = strings_->pin(name);
  recent.name = (*strings_)[thread.execname];
  if (journal_) {
    journal_->append(bytes_of(thread));
  } else {
    entry_of(thread.pid, thread.tid).execname = thread.execname;
  }
}

ThreadIdentity& NamedThreads::entry_of(std::int32_t pid, std::int32_t tid) {
  const std::uint64_t key =
      (std::uint64_t{static_cast<std::uint32_t>(pid)} << 32) | static_cast<std::uint32_t>(tid);
  const auto slot = static_cast<std::uint32_t>(threads_.size() + 1);
  return threads_.try_emplace(key, ThreadIdentity{slot, pid, tid, unknown_}).first->second;
}

void NamedThreads::replay_journal() {
  std::string bytes(journal_buffer_size, '\0');
  for (std::uint64_t offset = 0; offset < journal_->size();) {
    Cursor cursor({bytes.data(), journal_->read(offset, bytes)});
    for (; cursor.rest().size() >= sizeof(ThreadIdentity); offset += sizeof(ThreadIdentity)) {
      const auto thread = cursor.read<ThreadIdentity>();
      entry_of(thread.pid, thread.tid).execname = thread.execname;
    }
  }
  journal_.reset();
}

}  // namespace dtq
