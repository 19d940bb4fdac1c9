#include "runtime/trace/formats/perfetto/tasks.h"

#include <boost/unordered/unordered_flat_set.hpp>

#include "runtime/trace/formats/perfetto/message.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq::perfetto {
namespace {

// A kernel thread has its name for a command line, and that can have a slash too.
std::string_view program_of(const Message& process, std::uint32_t command_line) {
  std::string_view first;
  process.for_each(command_line,
                   [&](const ProtoField& word) { first = first.empty() ? word.bytes : first; });
  if (!first.starts_with('/') && !first.starts_with('.')) {
    return first;
  }
  first = first.substr(0, first.find(" -"));
  return first.substr(first.rfind('/') + 1);
}

}  // namespace

void Tasks::name_thread(TaskId id, std::string_view name) {
  std::string& known = threads_[{id.pid, id.tid}];
  if (!name.empty()) {
    known = name;
  }
}

void Tasks::add_listed_process(std::string_view listed) {
  enum : std::uint8_t { pid = 1, ppid = 2, cmdline = 3 };
  const Message message(listed);
  Process& process = processes_[int32_of(message[pid])];
  if (const std::optional<ProtoField> parent = message.find(ppid)) {
    process.parent = int32_of(*parent);
  }
  if (const std::string_view name = program_of(message, cmdline);
      !name.empty() && !process.is_described) {
    process.name = name;
  }
}

void Tasks::add_tree(std::string_view tree) {
  enum : std::uint8_t { processes = 1, threads = 2 };
  enum : std::uint8_t { tid = 1, name = 2, tgid = 3 };
  visit_fields(tree, [&](const ProtoField& field) {
    if (field.tag == processes) {
      add_listed_process(field.bytes);
    } else if (field.tag == threads) {
      const Message thread(field.bytes);
      name_thread({int32_of(thread[tgid]), int32_of(thread[tid])}, thread[name].bytes);
    }
  });
}

std::int32_t Tasks::add_process(std::string_view descriptor) {
  enum : std::uint8_t { pid = 1, cmdline = 2, name_field = 6 };
  const Message message(descriptor);
  const std::string_view own = message[name_field].bytes;
  if (const std::string_view name = own.empty() ? program_of(message, cmdline) : own;
      !name.empty()) {
    Process& process = processes_[int32_of(message[pid])];
    process.name = name;
    process.is_described = true;
  }
  return int32_of(message[pid]);
}

TaskId Tasks::add_thread(std::string_view descriptor) {
  enum : std::uint8_t { pid = 1, tid = 2, name_field = 5 };
  const Message message(descriptor);
  const TaskId id = {int32_of(message[pid]), int32_of(message[tid])};
  name_thread(id, message[name_field].bytes);
  return id;
}

std::string_view Tasks::process_name(std::int32_t pid) const {
  const auto found = processes_.find(pid);
  return found == processes_.end() ? std::string_view() : found->second.name;
}

std::string_view Tasks::thread_name(TaskId id) const {
  const auto found = threads_.find({id.pid, id.tid});
  return found == threads_.end() ? std::string_view() : found->second;
}

// A thread takes its parent from its process, so the processes come first.
void Tasks::add_events(EventBlock& events) const {
  boost::unordered_flat_set<std::int32_t> told;
  const auto add = [&](TaskId id, std::optional<std::int32_t> parent) {
    if (id.pid <= 0 || id.tid <= 0 || !told.insert(id.tid).second) {
      return;
    }
    const std::string_view name = thread_name(id);
    events.add({.pid = id.pid, .tid = id.tid, .kind = task_found, .missing = !parent},
               {parent.value_or(0)});
    events.add_part({name_part, name.empty() ? process_name(id.pid) : name});
  };
  for (const auto& [pid, process] : processes_) {
    add({pid, pid}, process.parent);
  }
  for (const auto& [id, name] : threads_) {
    add({id.first, id.second}, id.first);
  }
}

}  // namespace dtq::perfetto
