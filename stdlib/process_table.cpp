#include "stdlib/process_table.h"

#include <algorithm>
#include <utility>

namespace dtq {
namespace {

constexpr std::size_t max_remembered_exits = 1024;
// PATH_MAX. A process that walks up and down a tree would otherwise make ever longer paths.
constexpr std::size_t max_path_size = 4096;

}  // namespace

Path Path::operator/(std::string_view name) const {
  Path result = name.starts_with('/') ? Path{"/", true} : *this;
  if (result.text == ".") {
    result.text.clear();
  }
  while (!name.empty()) {
    const std::string_view part = name.substr(0, name.find('/'));
    name.remove_prefix(std::min(part.size() + 1, name.size()));
    if (part == ".." && result.is_physical) {
      result.text.resize(std::max<std::size_t>(result.text.rfind('/'), 1));
    } else if (!part.empty() && part != ".") {
      result.text += result.text.empty() || result.text == "/" ? "" : "/";
      result.text += part;
      result.is_physical = false;
    }
  }
  if (result.text.empty()) {
    result.text = ".";
  }
  return result.text.size() > max_path_size ? Path() : result;
}

const Process* ProcessTable::find(Word pid) const {
  const auto found = processes_.find(pid);
  return found == processes_.end() ? nullptr : &found->second;
}

void ProcessTable::fork(Word parent, Word child) {
  Process copy = processes_[parent];
  copy.next_arguments.reset();
  copy.has_exited = false;
  processes_[child] = std::move(copy);
}

Word ProcessTable::id_of(OpenFile& file) {
  if (!file.id) {
    file.id = {&*open_ids_->insert(++last_id_).first,
               [ids = open_ids_](const Word* id) { ids->erase(Word{*id}); }};
  }
  return *file.id;
}

bool ProcessTable::is_open(Word id) {
  for (; unclosed_exits_ > 0; --unclosed_exits_) {
    const auto process = processes_.find(exits_[exits_.size() - unclosed_exits_]);
    if (process != processes_.end() && process->second.has_exited) {
      process->second.descriptors = {};
    }
  }
  return open_ids_->contains(id);
}

void ProcessTable::exit(Word pid) {
  processes_[pid].has_exited = true;
  exits_.push_back(pid);
  unclosed_exits_ = std::min(unclosed_exits_ + 1, max_remembered_exits);
  if (exits_.size() > max_remembered_exits) {
    const auto oldest = processes_.find(exits_.front());
    if (oldest != processes_.end() && oldest->second.has_exited) {
      processes_.erase(oldest);
    }
    exits_.pop_front();
  }
}

}  // namespace dtq
