#include "runtime/trace/formats/strace/start_up.h"

#include <algorithm>

#include "runtime/trace/formats/strace/scanning.h"

namespace dtq::strace {

void StartUp::look_at_call(const Record& record) {
  begins_with_exec_ |= calls_++ == 0 && replaces_program(record.call->role);
  has_library_ |= contains(record.arguments, "MAP_DENYWRITE");
  has_loader_ |= contains(record.arguments, "\"/etc/ld.so.");
}

bool StartUp::shows_filter(const std::function<std::uint64_t(std::string_view)>& count) const {
  const auto has = [&](std::initializer_list<std::string_view> calls) {
    return std::ranges::any_of(calls, [&](std::string_view call) { return count(call) > 0; });
  };
  // Every C library and runtime makes one of these, and none is in a class such as %file or
  // %memory.
  const bool sets_up = has({"arch_prctl", "set_thread_area", "set_tls", "set_tid_address",
                            "sched_getaffinity", "getrlimit", "uname"});
  const bool has_heap = sets_up || has({"brk"});
  const std::uint64_t mappings = count("mmap") + count("mmap2");
  if ((has_loader_ && (!has_heap || !has({"close"}))) ||
      (has_library_ && sets_up && !has({"open", "openat"}))) {
    return true;
  }
  if (!begins_with_exec_) {
    return false;
  }
  const bool maps_libraries = mappings >= 4;
  return (maps_libraries && (!has_heap || (!sets_up && has({"mprotect"})))) ||
         (!has_heap && mappings == 0 && !has({"close"}));
}

}  // namespace dtq::strace
