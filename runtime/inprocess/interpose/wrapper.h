// What all the preloaded libraries are made of. They run inside other people's programs, also in
// signal handlers and before main(), so they take no lock, allocate nothing and keep errno.
#pragma once

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

#include "runtime/inprocess/interpose/record.h"

extern const volatile Settings settings;

static inline bool is_watched(Function function) {
  return settings.functions[function].wanted != 0;
}

// One call of a wrapped function.
typedef struct Call {
  Function function;
  uintptr_t caller;
} Call;

#define THIS_CALL(function) ((Call){function, (uintptr_t)__builtin_return_address(0)})

// `path` may be null.
void send_record(const Record* record, const char* path);

static inline void fire_record(Call call, Happening happening, Record record, const char* path) {
  if ((settings.functions[call.function].wanted >> happening & 1) != 0) {
    record.function = (uint8_t)call.function;
    record.happening = (uint8_t)happening;
    record.caller = call.caller;
    send_record(&record, path);
  }
}

// Tells dtq what is not a probe.
void tell(Happening happening, Function function);

// The definition that a wrapper hides.
typedef struct Next {
  const char* name;
  Function function;
  _Atomic(void*) address;
} Next;

void* find_next(Next* next);

static inline void* address_of(Next* next) {
  void* address = atomic_load_explicit(&next->address, memory_order_relaxed);
  return address != nullptr ? address : find_next(next);
}

// Begins the definition of a wrapper. Its name in C is not the symbol's, since the headers turn
// some of those into macros or into other symbols, and the compiler has notions about others.
#define EXPORT(type, symbol, parameters)                                         \
  [[gnu::visibility("default")]] type wrap_##symbol parameters __asm__(#symbol); \
  type wrap_##symbol parameters

// The section lets all be looked up at the start, since dlsym() is not safe in a signal handler.
#define DECLARE_NEXT(symbol, function)                                                          \
  [[gnu::section("dtq_nexts"), gnu::used]] static Next next_##symbol = {#symbol, in_##function, \
                                                                        nullptr}

#define NEXT(symbol) ((typeof(&wrap_##symbol))address_of(&next_##symbol))

#define LIST(...) __VA_ARGS__
#define WORD(value) ((int64_t)(value))

// Wraps `symbol` between the entry and the return of `function`. `words` are its arguments as
// numbers, and `has_failed` says from `result` whether errno has a meaning.
#define WRAP_CALL(type, symbol, function, parameters, arguments, words_, path, has_failed) \
  DECLARE_NEXT(symbol, function);                                                          \
  EXPORT(type, symbol, parameters) {                                                       \
    if (!is_watched(in_##function)) {                                                      \
      return NEXT(symbol)(LIST arguments);                                                 \
    }                                                                                      \
    const Call call = THIS_CALL(in_##function);                                            \
    Record record = {.words = {LIST words_}};                                              \
    fire_record(call, on_entry, record, path);                                             \
    type result = NEXT(symbol)(LIST arguments);                                            \
    record.words[result_word] = WORD(result);                                              \
    record.error = (has_failed) ? (uint16_t)errno : 0;                                     \
    fire_record(call, on_return, record, path);                                            \
    return result;                                                                         \
  }
