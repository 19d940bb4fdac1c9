#include "runtime/trace/formats/perf_data/task_records.h"

#include <linux/perf_event.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/base/input/cursor.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/symbols/elf_file.h"

namespace dtq::perf {
namespace {

// The start of the body of FORK and EXIT.
struct Lineage {
  std::int32_t pid;
  std::int32_t parent_pid;
  std::int32_t tid;
  std::int32_t parent_tid;
};

bool is_mapping(const Record& record) {
  return record.type == PERF_RECORD_MMAP || record.type == PERF_RECORD_MMAP2;
}

int mode_of(const Record& record) {
  return record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

EventHeader in_task(EventHeader stamp, TaskId task, EventKind kind) {
  stamp.pid = task.pid;
  stamp.tid = task.tid;
  return stamp.as(kind);
}

// MMAP2 adds either the file's device and inode, or its build id.
void add_mapping(const Record& record, EventHeader stamp, const Description& listed,
                 EventBlock& events) {
  Cursor cursor(record.body);
  const auto task = cursor.read<TaskId>();
  std::array<Word, 5> words = {cursor.read<Word>(), cursor.read<Word>(), cursor.read<Word>()};
  const std::string path(until_nul(mapped_file_of(record)));
  std::string build_id = path.starts_with("[kernel.kallsyms]") ? listed.kernel_build_id : "";
  if (record.type == PERF_RECORD_MMAP2 && (record.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) == 0) {
    words[3] = cursor.read<Word>();
    words[4] = cursor.read<Word>();
  } else if (record.type == PERF_RECORD_MMAP2 && build_id.empty()) {
    build_id = symbols::hexadecimal(
        cursor.take(std::min<std::size_t>(cursor.u32() & 0xff, max_build_id_size)));
  }
  if (build_id.empty() && listed.build_ids.contains(path)) {
    build_id = listed.build_ids.at(path);
  }
  stamp.flags = mode_of(record) == PERF_RECORD_MISC_KERNEL ? in_kernel_mode : 0;
  events.add(in_task(stamp, task, code_mapped), words);
  events.add_part({text_part, path});
  events.add_part({build_id_part, build_id});
}

void add_kernel_code(std::string_view body, const EventHeader& stamp, EventBlock& events) {
  Cursor cursor(body);
  const std::array<Word, 2> words = {cursor.read<Word>(), cursor.u32()};
  cursor.read<std::uint16_t>();  // its kind
  if ((cursor.read<std::uint16_t>() & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER) == 0) {
    events.add(stamp.as(kernel_code_made), words);
    events.add_part({text_part, until_nul(cursor.rest())});
  }
}

void add_name(const Record& record, const EventHeader& stamp, EventBlock& events) {
  const auto task = load<TaskId>(record.body);
  if ((record.misc & PERF_RECORD_MISC_COMM_EXEC) != 0) {
    events.add(in_task(stamp, task, task_executed));
  } else {
    events.add(stamp.as(task_renamed), {task.pid, task.tid});
  }
  events.add_part({text_part, name_in(record.body)});
}

// Only one who may watch the whole CPU is told which task is next.
void add_switch(const Record& record, EventHeader stamp, EventBlock& events) {
  const bool is_preempted = (record.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0;
  const Word departure = is_preempted ? departure_preempted : departure_asleep;
  if ((record.misc & PERF_RECORD_MISC_SWITCH_OUT) == 0) {
    events.add(stamp.as(switched_in));
  } else if (record.type == PERF_RECORD_SWITCH) {
    events.add(stamp.as(switched_out), {departure});
  } else {
    const auto next = load<TaskId>(record.body);
    stamp = stamp.as(switched_out);
    stamp.missing = 1 << 1;
    events.add(stamp, {departure, 0, next.pid, next.tid});
  }
}

}  // namespace

bool shows_narrow_process(const Record& record) {
  return is_mapping(record) && load<std::uint64_t>(record.body, sizeof(TaskId)) >> 32 == 0 &&
         until_nul(mapped_file_of(record)) == "[vdso]";
}

bool tells_of_tasks(const Record& record, const Contents& contents) {
  if (is_mapping(record)) {
    return shows_narrow_process(record) ||
           (contents.wants_code && (record.misc & PERF_RECORD_MISC_MMAP_DATA) == 0 &&
            mode_of(record) != PERF_RECORD_MISC_GUEST_KERNEL);
  }
  if (record.type == PERF_RECORD_SWITCH || record.type == PERF_RECORD_SWITCH_CPU_WIDE) {
    return contents.wants_switches;
  }
  return record.type == PERF_RECORD_COMM || record.type == PERF_RECORD_FORK ||
         record.type == PERF_RECORD_EXIT ||
         (record.type == PERF_RECORD_KSYMBOL && contents.wants_code);
}

void add_task_event(const Record& record, EventHeader stamp, bool is_made_up,
                    const Description& listed, EventBlock& events) {
  const auto [pid, parent_pid, tid, parent_tid] = Cursor(record.body).read<Lineage>();
  if (is_mapping(record)) {
    add_mapping(record, stamp, listed, events);
  } else if (record.type == PERF_RECORD_KSYMBOL) {
    add_kernel_code(record.body, stamp, events);
  } else if (record.type == PERF_RECORD_COMM) {
    add_name(record, stamp, events);
  } else if (record.type == PERF_RECORD_EXIT) {
    events.add(in_task(stamp, {pid, tid}, task_exited));
  } else if (record.type != PERF_RECORD_FORK) {
    add_switch(record, stamp, events);
  } else if (is_made_up) {
    events.add(in_task(stamp, {pid, tid}, task_found), {parent_pid});
  } else {
    events.add(in_task(stamp, {parent_pid, parent_tid}, task_forked), {pid, tid});
  }
}

}  // namespace dtq::perf
