#include "runtime/trace/live/perf/records.h"

#include <sys/sysmacros.h>
#include <sys/user.h>

#include <array>

#include "runtime/trace/formats/perf_data/cursor.h"

namespace dtq::live {
namespace {

using perf::Cursor;

// The task's ids, the time and the event's id end every record but a sample.
constexpr std::size_t trailer_size = 24;

EventHeader header_of(const PerfRecord& record, EventKind kind) {
  EventHeader header = record.event;
  header.kind = kind;
  return header;
}

Word read_word(Cursor& cursor) {
  return cursor.read<Word>();
}

void read_ids_and_time(Cursor& cursor, EventHeader& event) {
  event.pid = cursor.read<std::int32_t>();
  event.tid = cursor.read<std::int32_t>();
  event.time = cursor.u64();
}

// The chain has only the kernel's part, which begins with a marker unless it is empty.
std::string_view read_kernel_stack(Cursor& cursor) {
  const std::string_view chain = cursor.take(cursor.u64(), sizeof(Word));
  return chain.empty() ? chain : chain.substr(sizeof(Word));
}

// They come in the order of their bits in `sampled_registers`.
user_regs_struct read_registers(Cursor& cursor, std::uint64_t abi) {
  user_regs_struct all = {};
  for (auto* value : {&all.rax, &all.rbx, &all.rcx, &all.rdx, &all.rsi, &all.rdi, &all.rbp,
                      &all.rsp, &all.rip, &all.eflags, &all.r8, &all.r9, &all.r10, &all.r11,
                      &all.r12, &all.r13, &all.r14, &all.r15}) {
    *value = cursor.u64();
  }
  // Linux's selectors for 32-bit and 64-bit code.
  all.cs = abi == PERF_SAMPLE_REGS_ABI_32 ? 0x23 : 0x33;
  return all;
}

Part read_user_stack(Cursor& cursor, std::uint64_t stack_pointer) {
  const std::string_view room = cursor.take(cursor.u64());
  const std::uint64_t filled = room.empty() ? 0 : cursor.u64();
  return {user_stack_part, room.substr(0, filled), stack_pointer, filled == room.size()};
}

}  // namespace

PerfRecord::PerfRecord(std::string_view bytes, int cpu) {
  Cursor cursor(bytes);
  const auto header = cursor.read<perf_event_header>();
  type = header.type;
  misc = header.misc;
  body = cursor.rest();
  event.cpu = static_cast<__u16>(cpu);
  if (type == PERF_RECORD_SAMPLE) {
    counter_id = cursor.u64();
    cursor.take(sizeof(Word));
    read_ids_and_time(cursor, event);
  } else {
    Cursor trailer(bytes.substr(bytes.size() - trailer_size));
    read_ids_and_time(trailer, event);
    counter_id = trailer.u64();
  }
}

void add_sample(const PerfRecord& record, const Capture& capture, EventQueue& queue) {
  Cursor cursor(record.body);
  cursor.take(sizeof record.counter_id);
  const Word program_counter = read_word(cursor);
  cursor.take(2, sizeof(Word));
  const bool is_kernel = (record.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
  const std::array<Word, 3> words = {program_counter, is_kernel ? 1 : 0, read_word(cursor)};

  std::array<Part, 3> parts = {};
  std::size_t count = 0;
  if (capture.kernel_stack) {
    parts[count++] = {kernel_stack_part, read_kernel_stack(cursor)};
  }
  user_regs_struct registers;
  const std::uint64_t abi = capture.user_stack ? cursor.u64() : 0;
  // A kernel thread has none.
  if (abi != PERF_SAMPLE_REGS_ABI_NONE) {
    registers = read_registers(cursor, abi);
    parts[count++] = {registers_part, {reinterpret_cast<char*>(&registers), sizeof registers}};
    parts[count++] = read_user_stack(cursor, registers.rsp);
  }
  queue.add(header_of(record, counter_sampled), words, std::span(parts).first(count));
}

void add_mapping(const PerfRecord& record, EventQueue& queue) {
  Cursor cursor(record.body);
  cursor.take(2, sizeof(std::int32_t));
  const Word start = read_word(cursor);
  const Word size = read_word(cursor);
  const Word offset = read_word(cursor);
  const std::uint32_t device_major = cursor.u32();
  const auto device = static_cast<Word>(makedev(device_major, cursor.u32()));
  const Word inode = read_word(cursor);
  // The inode's generation, the protection and the flags.
  cursor.take(2, sizeof(Word));
  queue.add(header_of(record, code_mapped), std::array{start, size, offset, device, inode},
            std::array{Part{text_part, cursor.c_string()}});
}

void add_switch(const PerfRecord& record, EventQueue& queue) {
  if ((record.misc & PERF_RECORD_MISC_SWITCH_OUT) == 0) {
    queue.add(header_of(record, switched_in), {});
    return;
  }
  const bool is_preempted = (record.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0;
  queue.add(header_of(record, switched_out),
            std::array<Word, 1>{is_preempted ? departure_preempted : departure_asleep});
}

void add_rename(const PerfRecord& record, EventQueue& queue) {
  Cursor cursor(record.body);
  const Word pid = cursor.read<std::int32_t>();
  const Word tid = cursor.read<std::int32_t>();
  queue.add(header_of(record, task_renamed), std::array{pid, tid},
            std::array{Part{text_part, cursor.c_string()}});
}

std::uint64_t lost_count(const PerfRecord& record) {
  return perf::load<std::uint64_t>(record.body, sizeof record.counter_id);
}

}  // namespace dtq::live
