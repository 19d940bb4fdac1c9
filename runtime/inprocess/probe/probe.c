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

#if __has_include(<sys/rseq.h>)
#include <sys/rseq.h>
#endif

#include "process.h"
#include "system_call.h"

#ifndef DTQ_EXPORT
#define DTQ_EXPORT
#endif

enum { type_bits = 4, writers_per_thread = 4 };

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

// Since glibc 2.35 the kernel keeps it up to date in each thread's memory, which saves a call.
static uint16_t read_cpu(void) {
#ifdef RSEQ_SIG
#pragma weak __rseq_offset
  if (__builtin_expect(&__rseq_offset != NULL, 1)) {
    const struct rseq* shared = (void*)((char*)__builtin_thread_pointer() + __rseq_offset);
    const int32_t known = (int32_t)__atomic_load_n(&shared->cpu_id, __ATOMIC_RELAXED);
    if (__builtin_expect(known >= 0, 1)) {
      return (uint16_t)known;
    }
  }
#endif
  const int error = errno;
  const int cpu = sched_getcpu();
  errno = error;
  return (uint16_t)cpu;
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

static bool has_room(const Process* process, const Writer* writer, size_t size) {
  const int32_t pid = process->knows_of_forks
                          ? __atomic_load_n(&process->identity.pid, __ATOMIC_RELAXED)
                          : (int32_t)system_call(SYS_getpid, 0, 0, 0);
  return writer->block != NULL && writer->pid == pid &&
         writer->used + size <= sizeof writer->block->records;
}

// NULL if there is no room. All that is left to fill in is the time, and what follows the header.
__attribute__((always_inline)) static inline Record* begin_record(
    Process* process, Writer* writer, const struct dtq_probe_site_* site, size_t size) {
  if (__builtin_expect(!has_room(process, writer, size), 0) && !change_block(process, writer)) {
    return NULL;
  }
  Block* block = writer->block;
  __atomic_store_n(&block->state, writer->used | block_is_ready | block_is_busy, __ATOMIC_RELEASE);
  Record* record = (Record*)(block->records + writer->used);
  *record = (Record){.size = (uint16_t)size,
                     .entry = (uint16_t)__atomic_load_n(&site->entry, __ATOMIC_RELAXED),
                     .cpu = read_cpu()};
  return record;
}

// Equal times could be put in the wrong order once they are in different blocks.
__attribute__((always_inline)) static inline void end_record(Writer* writer, Record* record,
                                                             size_t size) {
  const uint64_t time = read_clock();
  record->time = writer->last_time = time > writer->last_time ? time : writer->last_time + 1;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  writer->used += size;
  __atomic_store_n(&writer->block->state, writer->used | block_is_ready, __ATOMIC_RELEASE);
}

static size_t count_arguments(uint32_t types) {
  return types == 0 ? 0 : (size_t)(32 + type_bits - 1 - __builtin_clz(types)) / type_bits;
}

// The lowest of each argument's four bits is set if it is a string.
static uint32_t find_strings(uint32_t types) {
  const uint32_t ones = 0x11111111;
  const uint32_t differences = types ^ (ones * DTQ_STRING_);
  return ~(differences | differences >> 1 | differences >> 2) & ones;
}

static bool append_numbers(Process* process, Writer* writer, const struct dtq_probe_site_* site,
                           const struct dtq_probe_value_* values) {
  const size_t count = count_arguments(site->types);
  const size_t size = sizeof(Record) + (count * sizeof(uint64_t));
  Record* record = begin_record(process, writer, site, size);
  if (record == NULL) {
    return false;
  }
  uint64_t* words = (uint64_t*)(record + 1);
  for (size_t i = 0; i < count; ++i) {
    words[i] = values[i].bits;
  }
  end_record(writer, record, size);
  return true;
}

// The arguments of a record that has strings.
typedef struct Body {
  uint64_t words[most_arguments];
  // NULL for an argument that has no bytes to copy.
  const char* texts[most_arguments];
  size_t text_size;
  uint8_t cut_strings;
  uint8_t null_strings;
} Body;

// The strings share what a block can hold, first come first served.
static void measure_string(const struct dtq_probe_value_* value, size_t index, Body* body) {
  const size_t room = sizeof((Block*)NULL)->records - sizeof(Record) - sizeof body->words;
  const size_t left = room - body->text_size;
  const size_t limit = left < longest_string ? left : longest_string;
  const char* text = (const char*)(uintptr_t)value->bits;  // NOLINT(performance-no-int-to-ptr)
  size_t length = value->size;
  if (length == SIZE_MAX) {
    length = text == NULL ? 0 : strnlen(text, limit + 1);
  }
  body->null_strings |= (text == NULL) << index;
  body->cut_strings |= (length > limit) << index;
  body->texts[index] = text;
  body->words[index] = length > limit ? limit : length;
  body->text_size += body->words[index];
}

__attribute__((noinline)) static bool append_with_strings(Process* process, Writer* writer,
                                                          const struct dtq_probe_site_* site,
                                                          const struct dtq_probe_value_* values) {
  const size_t count = count_arguments(site->types);
  Body body = {0};
  for (size_t i = 0; i < count; ++i) {
    body.words[i] = values[i].bits;
    if (find_strings(site->types) >> (i * type_bits) & 1) {
      measure_string(&values[i], i, &body);
    }
  }
  const size_t size = sizeof(Record) + ((count + ((body.text_size + 7) / 8)) * sizeof(uint64_t));
  Record* record = begin_record(process, writer, site, size);
  if (record == NULL) {
    return false;
  }
  record->cut_strings = body.cut_strings;
  record->null_strings = body.null_strings;
  void* place = mempcpy(record + 1, body.words, count * sizeof(uint64_t));
  for (size_t i = 0; i < count; ++i) {
    place = body.texts[i] == NULL ? place : mempcpy(place, body.texts[i], body.words[i]);
  }
  end_record(writer, record, size);
  return true;
}

static void fire(const struct dtq_probe_site_* site, const struct dtq_probe_value_* values) {
  Process* process = __atomic_load_n(&dtq_process, __ATOMIC_ACQUIRE);
  Writer* writer = claim_writer(__builtin_frame_address(0));
  bool is_written = false;
  if (writer != NULL) {
    is_written = find_strings(site->types) == 0
                     ? append_numbers(process, writer, site, values)
                     : append_with_strings(process, writer, site, values);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    writer->user = NULL;
  }
  if (!is_written) {
    drop(process->attachment.area);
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
