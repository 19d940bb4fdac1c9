#include "runtime/trace/formats/perf_data/code_records.h"

#include <algorithm>

#include "runtime/trace/formats/perf_data/cursor.h"
#include "runtime/trace/formats/perf_data/task_records.h"
#include "runtime/trace/symbols/elf_file.h"

namespace dtq::perf {
namespace {

int mode_of(const Record& record) {
  return record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

}  // namespace

bool tells_of_code(const Record& record) {
  return record.type == PERF_RECORD_KSYMBOL ||
         (is_mapping(record) && (record.misc & PERF_RECORD_MISC_MMAP_DATA) == 0);
}

CodeRecords::CodeRecords(const Description& description, std::optional<std::int32_t> target,
                         symbols::Symbolizer& symbolizer)
    : description_(&description), target_(target), symbolizer_(&symbolizer) {
  symbolizer.set_kernel({description.kernel_build_id, description.release});
}

void CodeRecords::take(Time time, const Record& record, bool is_made_up) {
  if (is_mapping(record) && mode_of(record) == PERF_RECORD_MISC_KERNEL) {
    take_kernel_mapping(mapping_in(record));
  } else if (is_mapping(record) && mode_of(record) != PERF_RECORD_MISC_GUEST_KERNEL) {
    symbolizer_->map(load<std::int32_t>(record.body), time, mapping_in(record));
  } else if (record.type == PERF_RECORD_KSYMBOL) {
    take_kernel_function(record.body);
  } else if (record.type == PERF_RECORD_FORK) {
    take_fork(time, record.body, is_made_up);
  } else if (record.type == PERF_RECORD_EXIT) {
    take_exit(time, record.body);
  } else if (record.type == PERF_RECORD_COMM && (record.misc & PERF_RECORD_MISC_COMM_EXEC) != 0) {
    symbolizer_->exec(load<std::int32_t>(record.body), time);
    threads_.erase(load<std::int32_t>(record.body));
  }
}

// MMAP2 adds either the file's device and inode, or its build id.
symbols::Mapping CodeRecords::mapping_in(const Record& record) const {
  Cursor cursor(record.body.substr(sizeof(TaskId)));
  symbols::Mapping mapping = {cursor.u64(), cursor.u64(), cursor.u64(),
                              std::string(until_nul(mapped_file_of(record)))};
  if (record.type == PERF_RECORD_MMAP2 && (record.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) != 0) {
    const std::size_t size = std::min<std::size_t>(cursor.u32() & 0xff, max_build_id_size);
    mapping.build_id = symbols::hexadecimal(cursor.take(size));
  } else if (record.type == PERF_RECORD_MMAP2) {
    cursor.u64();
    mapping.inode = cursor.u64();
  }
  const auto listed = description_->build_ids.find(mapping.path);
  if (mapping.build_id.empty() && listed != description_->build_ids.end()) {
    mapping.build_id = listed->second;
  }
  return mapping;
}

// The kernel itself is "[kernel.kallsyms]_text", with that symbol's address as its offset.
void CodeRecords::take_kernel_mapping(const symbols::Mapping& mapping) {
  constexpr std::string_view kernel = "[kernel.kallsyms]";
  if (mapping.path.starts_with(kernel)) {
    const std::string& listed = description_->kernel_build_id;
    symbolizer_->set_kernel({listed.empty() ? mapping.build_id : listed, description_->release,
                             mapping.path.substr(kernel.size()), mapping.offset});
  } else if (mapping.path != "__entry_SYSCALL_64_trampoline") {
    symbolizer_->map_kernel_module(mapping);
  }
}

void CodeRecords::take_kernel_function(std::string_view body) {
  Cursor cursor(body);
  const std::uint64_t start = cursor.u64();
  const std::uint32_t size = cursor.u32();
  cursor.read<std::uint16_t>();  // its kind
  if ((cursor.read<std::uint16_t>() & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER) == 0) {
    symbolizer_->add_kernel_function(start, size, until_nul(cursor.rest()));
  }
}

// A process that was there before the recording has MMAP records of its own.
void CodeRecords::take_fork(Time time, std::string_view body, bool is_made_up) {
  const auto lineage = load<Lineage>(body);
  if (lineage.pid != lineage.tid) {
    auto& threads =
        threads_.try_emplace(lineage.pid, std::unordered_set{lineage.pid}).first->second;
    threads.insert(lineage.tid);
  } else if (!is_made_up) {
    symbolizer_->fork(lineage.parent_pid, lineage.pid, time);
    threads_.erase(lineage.pid);
  }
}

void CodeRecords::take_exit(Time time, std::string_view body) {
  const auto lineage = load<Lineage>(body);
  bool was_last = lineage.pid == lineage.tid;
  if (const auto found = threads_.find(lineage.pid); found != threads_.end()) {
    found->second.erase(lineage.tid);
    was_last = found->second.empty();
  }
  if (was_last) {
    threads_.erase(lineage.pid);
  }
  if (was_last && lineage.pid != target_) {
    symbolizer_->exit(lineage.pid, time);
  }
}

}  // namespace dtq::perf
