// Counting calls in the kernel, for a script to which their times and their order mean nothing.
//
// The programs still know nothing of the script. A call that is just like one which dtq has been
// told of only adds to that one's tally, and dtq later fires it again as often; see
// ../../repeated_rows.h.
#pragma once

#include "runtime/trace/live/bpf/kernel/tasks.h"

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, tally_places);
  __type(key, __u32);
  __type(value, CallTally);
} tallies SEC(".maps");

// Calls that are made from here on are unlike all before, as when a thread has another name.
static __always_inline void end_tallies(void) {
  if (settings.tallies_calls) {
    __sync_fetch_and_add(&shared.tally_age, 1);
  }
}

// Entries and returns have places of their own, so only one program uses each.
static __always_inline void tally_call(const Task* task, __u32 number, const __u32 is_return,
                                       __s64 result) {
  const __u32 mixed = (number + (((__u32)result + ((__u32)task->tid << 4)) << 9)) * 0x9e3779b1U;
  const __u32 place = ((mixed >> 16) % (tally_places / 2) * 2) + is_return;
  CallTally* tally = bpf_map_lookup_elem(&tallies, &place);
  if (!tally) {
    return;
  }
  const __u32 age = *(volatile __u32*)&shared.tally_age;
  if (tally->tid == task->tid && tally->number == number + 1 && tally->result == result &&
      tally->age == age && (__u32)tally->state < most_in_tally) {
    ++tally->state;
    return;
  }
  Scene scene = {};
  Record* record = begin_record(&scene, task, tallied_call_record, 3);
  if (record) {
    record->header.number = number;
    record->words[0] = result;
    record->words[1] = place;
    record->words[2] = (__s64)tally->state;
    *tally = (CallTally){(tally->state | 0xffffffff) + 1, result, task->tid, number + 1, age};
    end_record(&scene, record);
  }
}
