// What dtq and its preloaded libraries tell each other. The libraries are part of the program, so
// the two sides are always of one build. This is C and C++.
#pragma once

#include <stdint.h>

#include "runtime/inprocess/interpose/functions.h"

#ifdef __cplusplus
namespace dtq::interpose {
#endif

// NOLINTBEGIN(performance-enum-size, modernize-use-using, readability-identifier-naming)

#define DTQ_ENUMERATE(name, ...) in_##name,
#define DTQ_ENUMERATE_BARE(name) in_##name,
typedef enum Function {
  DTQ_LOCK_FUNCTIONS(DTQ_ENUMERATE) DTQ_MEMORY_FUNCTIONS(DTQ_ENUMERATE)
      DTQ_FILE_FUNCTIONS(DTQ_ENUMERATE) DTQ_MPI_FUNCTIONS(DTQ_ENUMERATE_BARE) function_count
} Function;
#undef DTQ_ENUMERATE
#undef DTQ_ENUMERATE_BARE

// The words of a lock's event are its probe's arguments.
typedef enum Happening {
  // The function's first four arguments.
  on_entry,
  // The same, and then its result.
  on_return,
  on_mutex_acquire,
  on_mutex_release,
  on_mutex_block,
  on_mutex_blocked,
  on_mutex_spin,
  on_mutex_spun,
  on_mutex_busy,
  on_mutex_error,
  on_rw_acquire,
  on_rw_release,
  on_rw_block,
  on_rw_blocked,
  on_rw_busy,
  on_rw_error,
  on_cond_block,
  on_cond_blocked,
  on_cond_signal,
  on_cond_broadcast,
  probe_count,
  // The rest fire no probe. A program has loaded the library.
  on_load = probe_count,
  // The program has a function of this name itself, so its calls never reach the wrapper.
  on_own_definition,
  // Its MPI is not the one that the library was built for.
  on_foreign_mpi,
} Happening;

enum { call_arguments = 4, result_word = call_arguments, record_words = 5 };

typedef struct Record {
  uint8_t function;
  uint8_t happening;
  // errno, at the return of a call that failed.
  uint16_t error;
  // The wrapper's return address.
  uint64_t caller;
  int64_t words[record_words];
} Record;

// A record travels as the probe dtq_preloaded:record. Its arguments are the first three members in
// one word, the caller, the words, and a text: the stack's return addresses in hexadecimal, each
// followed by a space, and then a newline and the path. Either may be absent.
enum { longest_text = 4095, most_frames = 100 };

// The last of the addresses, unless the stack has reached the thread's first function.
enum { stack_is_truncated = 1, stack_is_lost = 2 };

#define DTQ_SETTINGS_MARK "dtq's settings:"

// dtq finds this in its copy of a library by the mark, and fills it in before the command starts.
// Each mask has a bit for each Happening.
typedef struct Settings {
  char mark[sizeof DTQ_SETTINGS_MARK];
  struct {
    uint32_t wanted;
    uint32_t with_stack;
    uint32_t with_path;
  } functions[function_count];
} Settings;

// NOLINTEND(performance-enum-size, modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}  // namespace dtq::interpose
#endif
