// What a probe does when it is on: it appends a record to its thread's block.
//
// A record counts once the block's state includes it, so a thread that dies halfway leaves nothing
// torn. The state also says while a record is under way, from before the clock is read, which is
// how the reader knows up to what time it has every event.
#include <dtq/probe.h>
#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>

#include "process.h"
#include "system_call.h"

#ifndef DTQ_EXPORT
#define DTQ_EXPORT
#endif

enum { type_bits = 4, type_mask = 15, writers_per_thread = 4 };

// A signal handler that interrupts a probe takes the thread's next writer, and so another block.
typedef struct Writer {
  // The stack frame of the probe that is using it, or NULL.
  const void* user;
  Block* block;
  uint64_t last_time;
  uint32_t used;
  // The process whose block that is: a child must not go on with its parent's.
  int32_t pid;
} Writer;

typedef struct Thread {
  Writer writers[writers_per_thread];
  BlockOwner owner;
} Thread;

// Any other model may call malloc at the first use.
static _Thread_local Thread this_thread __attribute__((tls_model("initial-exec")));

static uint64_t read_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return ((uint64_t)now.tv_sec * 1000000000) + (uint64_t)now.tv_nsec;
}

// A dtq that was killed could not switch its probes off. Its pid alone does not tell, since it may
// be of another namespace.
static void switch_off_if_abandoned(Area* area) {
  const int32_t reader = __atomic_load_n(&area->reader, __ATOMIC_RELAXED);
  const uint64_t heartbeat = __atomic_load_n(&area->heartbeat, __ATOMIC_RELAXED);
  const uint64_t patience = 1000000000;
  if (reader <= 0 || read_clock() < heartbeat + patience ||
      system_call(SYS_kill, reader, 0, 0) != -ESRCH) {
    return;
  }
  __atomic_store_n(&area->rules[0], '\0', __ATOMIC_SEQ_CST);
  for (size_t entry = 0; entry < entry_count; ++entry) {
    if (__atomic_load_n(&area->gates[entry], __ATOMIC_RELAXED) == gate_by_reader) {
      __atomic_store_n(&area->gates[entry], gate_off, __ATOMIC_RELAXED);
    }
  }
  __atomic_fetch_add(&area->changes, 1, __ATOMIC_RELEASE);
}

__attribute__((cold)) static void drop(Area* area) {
  if (__atomic_fetch_add(&area->dropped, 1, __ATOMIC_RELAXED) % 4096 == 0) {
    switch_off_if_abandoned(area);
  }
}

// The lowest that is free, so that few pages are ever touched while the reader keeps up.
static Block* take_block(const Attachment* attachment) {
  Area* area = attachment->area;
  if (__atomic_load_n(&area->is_full, __ATOMIC_RELAXED)) {
    return NULL;
  }
  for (uint32_t first = 0; first < attachment->block_count; first += 64) {
    uint64_t* word = &area->taken[first / 64];
    for (uint64_t taken = __atomic_load_n(word, __ATOMIC_RELAXED); taken != UINT64_MAX;) {
      const uint32_t bit = (uint32_t)__builtin_ctzll(~taken);
      if (first + bit >= attachment->block_count) {
        break;
      }
      if (__atomic_compare_exchange_n(word, &taken, taken | (UINT64_C(1) << bit), true,
                                      __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
        return &attachment->blocks[first + bit];
      }
    }
  }
  __atomic_store_n(&area->is_full, 1, __ATOMIC_RELAXED);
  return NULL;
}

// Only a thread's first event makes system calls, since those show in the same trace.
static const BlockOwner* identify_thread(Process* process) {
  const Identity* identity = &process->identity;
  if (__atomic_load_n(&identity->pid, __ATOMIC_ACQUIRE) == 0 || !process->knows_of_forks) {
    dtq_process_identify(process);
  }
  BlockOwner* owner = &this_thread.owner;
  if (owner->pid != identity->pid) {
    owner->tid = (int32_t)system_call(SYS_gettid, 0, 0, 0);
    owner->parent = identity->parent;
    owner->pid_namespace = identity->pid_namespace;
    system_call(SYS_prctl, PR_GET_NAME, (long)owner->name, 0);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    owner->pid = identity->pid;
  }
  return owner;
}

// The writer lets go of its block first, in case a signal handler jumps out of this.
__attribute__((noinline)) static bool change_block(Process* process, Writer* writer) {
  const BlockOwner* owner = identify_thread(process);
  Block* old = writer->pid == owner->pid ? writer->block : NULL;
  writer->block = NULL;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (old != NULL) {
    __atomic_store_n(&old->state, writer->used | block_is_ready | block_is_closed,
                     __ATOMIC_RELEASE);
  }
  Block* block = take_block(&process->attachment);
  if (block == NULL) {
    return false;
  }
  block->owner = *owner;
  writer->used = 0;
  writer->pid = owner->pid;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  writer->block = block;
  return true;
}

// A writer that has this very frame as its user was left by a jump out of a signal handler.
static Writer* claim_writer(const void* frame) {
  for (size_t i = 0; i < writers_per_thread; ++i) {
    Writer* writer = &this_thread.writers[i];
    if (writer->user == NULL || writer->user == frame) {
      writer->user = frame;
      __atomic_signal_fence(__ATOMIC_SEQ_CST);
      return writer;
    }
  }
  return NULL;
}

static const char* text_of(const struct dtq_probe_value_* value) {
  return (const char*)(uintptr_t)value->bits;  // NOLINT(performance-no-int-to-ptr)
}

// Sets the record's size and flags, and the strings' lengths. They share what a block can hold.
static void measure(uint32_t types, const struct dtq_probe_value_* values, Record* record,
                    size_t* lengths) {
  size_t room =
      sizeof((Block*)NULL)->records - sizeof *record - (most_arguments * sizeof(uint64_t));
  size_t size = sizeof *record;
  for (size_t i = 0; types != 0; ++i, types >>= type_bits) {
    size += sizeof(uint64_t);
    if ((types & type_mask) != DTQ_STRING_) {
      continue;
    }
    const size_t limit = room < longest_string ? room : longest_string;
    const char* text = text_of(&values[i]);
    const size_t most = values[i].size <= limit ? values[i].size : limit + 1;
    const size_t length = text == NULL                 ? 0
                          : values[i].size == SIZE_MAX ? strnlen(text, most)
                                                       : most;
    record->null_strings |= (text == NULL) << i;
    record->cut_strings |= (length > limit) << i;
    lengths[i] = length > limit ? limit : length;
    room -= lengths[i];
    size += lengths[i];
  }
  record->size = (uint16_t)((size + 7) & ~(size_t)7);
}

static void put_arguments(uint32_t types, const struct dtq_probe_value_* values,
                          const size_t* lengths, unsigned char* place) {
  const size_t count = (size_t)(32 + type_bits - 1 - __builtin_clz(types)) / type_bits;
  unsigned char* strings = place + (count * sizeof(uint64_t));
  for (size_t i = 0; types != 0; ++i, types >>= type_bits) {
    uint64_t word = values[i].bits;
    if ((types & type_mask) == DTQ_STRING_) {
      word = lengths[i];
      strings = word == 0 ? strings : mempcpy(strings, text_of(&values[i]), word);
    }
    memcpy(place + (i * sizeof word), &word, sizeof word);
  }
}

static bool has_room(const Process* process, const Writer* writer, size_t size) {
  const int32_t pid = process->knows_of_forks
                          ? __atomic_load_n(&process->identity.pid, __ATOMIC_RELAXED)
                          : (int32_t)system_call(SYS_getpid, 0, 0, 0);
  return writer->block != NULL && writer->pid == pid &&
         writer->used + size <= sizeof writer->block->records;
}

// Equal times could be put in the wrong order once they are in different blocks.
static void stamp(Writer* writer, Record* record) {
  const int error = errno;
  const uint64_t time = read_clock();
  record->time = writer->last_time = time > writer->last_time ? time : writer->last_time + 1;
  record->cpu = (uint16_t)sched_getcpu();
  errno = error;
}

static bool append(Process* process, Writer* writer, const struct dtq_probe_site_* site,
                   const struct dtq_probe_value_* values) {
  const uint32_t types = site->types;
  Record record = {.entry = (uint16_t)__atomic_load_n(&site->entry, __ATOMIC_RELAXED)};
  size_t lengths[most_arguments];
  measure(types, values, &record, lengths);
  if (!has_room(process, writer, record.size) && !change_block(process, writer)) {
    return false;
  }
  Block* block = writer->block;
  __atomic_store_n(&block->state, writer->used | block_is_ready | block_is_busy, __ATOMIC_RELEASE);
  stamp(writer, &record);
  memcpy(block->records + writer->used, &record, sizeof record);
  if (types != 0) {
    put_arguments(types, values, lengths, block->records + writer->used + sizeof record);
  }
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  writer->used += record.size;
  __atomic_store_n(&block->state, writer->used | block_is_ready, __ATOMIC_RELEASE);
  return true;
}

static void fire(const struct dtq_probe_site_* site, const struct dtq_probe_value_* values) {
  Process* process = __atomic_load_n(&dtq_process, __ATOMIC_ACQUIRE);
  Writer* writer = claim_writer(__builtin_frame_address(0));
  if (writer == NULL || !append(process, writer, site, values)) {
    drop(process->attachment.area);
  }
  if (writer != NULL) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    writer->user = NULL;
  }
}

DTQ_EXPORT int dtq_probe_register_(struct dtq_probe_site_* site) {
  static const char never = gate_off;
  const char* gate = &never;
  const Process* process = dtq_process_start();
  if (process != NULL) {
    Area* area = process->attachment.area;
    const int entry = dtq_area_intern(area, site->types, site->text, strlen(site->text));
    const int probe = entry < 0 ? -1 : dtq_area_intern_probe(area, site->text);
    if (probe < 0) {
      __atomic_fetch_add(&area->refused_sites, 1, __ATOMIC_RELAXED);
    } else {
      __atomic_store_n(&site->entry, (uint32_t)entry, __ATOMIC_RELAXED);
      __atomic_store_n(&site->fire, &fire, __ATOMIC_RELAXED);
      gate = &area->gates[probe];
    }
  }
  __atomic_store_n(&site->gate, gate, __ATOMIC_RELEASE);
  return __atomic_load_n(gate, __ATOMIC_RELAXED) != gate_off;
}
