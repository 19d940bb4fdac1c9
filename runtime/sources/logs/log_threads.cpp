#include "runtime/sources/logs/log_threads.h"

namespace dtq::logs {
namespace {

constexpr std::size_t max_name_length = 256;

}  // namespace

LogThreads::LogThreads(const Layout& layout, StringPool& strings)
    : layout_(&layout), strings_(&strings), unknown_(strings.pin("<unknown>")) {}

const ThreadIdentity& LogThreads::current() {
  const records::Value process = (*layout_)[Role::pid];
  const records::Value task = (*layout_)[Role::tid];
  std::int32_t pid = process.text.empty() ? 0 : numbers_.number(process);
  const std::int32_t tid = task.text.empty() ? pid : numbers_.number(task);
  if (process.text.empty()) {
    pid = tid;
    has_lacked_ids_ |= task.text.empty();
  }

  const std::uint64_t key =
      (std::uint64_t{static_cast<std::uint32_t>(pid)} << 32) | static_cast<std::uint32_t>(tid);
  const auto slot = static_cast<std::uint32_t>(threads_.size() + 1);
  ThreadIdentity& thread =
      threads_.try_emplace(key, ThreadIdentity{slot, pid, tid, unknown_}).first->second;
  const std::string_view name = (*layout_)[Role::comm].text.substr(0, max_name_length);
  if (!name.empty() && (*strings_)[thread.execname] != name) {
    thread.execname = strings_->pin(name);
  }
  has_lacked_names_ |= thread.execname == unknown_;
  return thread;
}

}  // namespace dtq::logs
