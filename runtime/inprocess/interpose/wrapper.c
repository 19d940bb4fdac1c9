// Finds the hidden definitions, and sends records to dtq through one internal probe.
#include "runtime/inprocess/interpose/wrapper.h"

#include <dlfcn.h>
#include <dtq/probe.h>
#include <link.h>
#include <string.h>
#include <unwind.h>

const volatile Settings settings = {.mark = DTQ_SETTINGS_MARK};

typedef struct Walk {
  uint64_t caller;
  char* end;
  int frames;
  // What the stack ends with, if the walk stops now.
  uint64_t ending;
} Walk;

enum { longest_number = (2 * sizeof(uint64_t)) + 1, least_address = 4096 };

static void append_number(Walk* walk, uint64_t number) {
  for (int shift = (63 - __builtin_clzll(number)) & ~3; shift >= 0; shift -= 4) {
    *walk->end++ = "0123456789abcdef"[number >> shift & 15];
  }
  *walk->end++ = ' ';
}

// The frames before the caller's are this library's. After the outermost comes an address of 0.
static _Unwind_Reason_Code add_frame(struct _Unwind_Context* context, void* argument) {
  Walk* walk = argument;
  const uint64_t address = _Unwind_GetIP(context);
  if (address == 0 || walk->frames == most_frames) {
    walk->ending = address == 0 ? 0 : stack_is_truncated;
    return _URC_END_OF_STACK;
  }
  if (walk->frames > 0 || address == walk->caller) {
    append_number(walk, address);
    ++walk->frames;
  }
  return _URC_NO_REASON;
}

// The unwinder is this library's own copy. No frames are registered with it, so it takes no lock.
static char* append_stack(char* text, uint64_t caller) {
  const int error = errno;
  Walk walk = {.caller = caller, .end = text, .ending = stack_is_lost};
  _Unwind_Backtrace(add_frame, &walk);
  if (walk.frames == 0) {
    append_number(&walk, caller);
    walk.ending = stack_is_lost;
  }
  if (walk.ending != 0) {
    append_number(&walk, walk.ending);
  }
  errno = error;
  return walk.end;
}

static void send_with_text(const Record* record, const char* text) {
  const uint64_t head = record->function | record->happening << 8 | (uint64_t)record->error << 16;
  const int64_t* words = record->words;
  DTQ_PROBE(dtq_preloaded, record, "head", head, "caller", record->caller, "a", words[0], "b",
            words[1], "c", words[2], "d", words[3], "result", words[4], "text", text);
}

// Not in line, since threads and signal handlers may have small stacks.
[[gnu::noinline]] static void send_with_details(const Record* record, bool with_stack,
                                                const char* path) {
  // Only a system call could tell of every bad pointer, and the trace would show that call.
  if (record->error == EFAULT || (intptr_t)path < least_address) {
    path = nullptr;
  }
  const size_t length = path != nullptr ? strnlen(path, longest_text) : 0;
  char text[(with_stack ? (most_frames + 1) * longest_number : 0) + length + sizeof "\n"];
  char* end = with_stack ? append_stack(text, record->caller) : text;
  if (path != nullptr) {
    *end++ = '\n';
    end = mempcpy(end, path, length);
  }
  *end = '\0';
  send_with_text(record, text);
}

// A sanitizer allocates while it sets itself up, before the strlen() that it intercepts can work.
[[gnu::weak]] void sanitizer_function(void) __asm__("__sanitizer_set_report_path");
static atomic_bool has_started;

void send_record(const Record* record, const char* path) {
  if (sanitizer_function != nullptr && !has_started) {
    return;
  }
  const bool with_stack =
      (settings.functions[record->function].with_stack >> record->happening & 1) != 0;
  const bool with_path =
      (settings.functions[record->function].with_path >> record->happening & 1) != 0;
  if (with_stack || with_path) {
    send_with_details(record, with_stack, with_path ? path : nullptr);
  } else {
    send_with_text(record, "");
  }
}

void tell(Happening happening, Function function) {
  send_with_text(&(Record){.function = (uint8_t)function, .happening = (uint8_t)happening}, "");
}

// The linker makes these for a section that is not empty.
[[gnu::weak, gnu::visibility("hidden")]] extern Next first_next[] __asm__("__start_dtq_nexts");
[[gnu::weak, gnu::visibility("hidden")]] extern Next end_of_nexts[] __asm__("__stop_dtq_nexts");

[[gnu::tls_model("initial-exec")]] static thread_local bool is_finding;

static void* refuse(void) {
  return nullptr;
}

// All at once, since dlsym() frees the message of an earlier failure, and so needs free().
static void find_all(void) {
  const int error = errno;
  is_finding = true;
  for (Next* next = first_next; next != end_of_nexts; ++next) {
    atomic_store_explicit(&next->address, dlsym(RTLD_NEXT, next->name), memory_order_relaxed);
  }
  is_finding = false;
  errno = error;
}

// Other libraries' constructors run before this one's.
void* find_next(Next* next) {
  // Before glibc 2.34 dlsym() calls calloc(), and does without if that fails.
  if (is_finding) {
    return (void*)refuse;
  }
  find_all();
  return atomic_load_explicit(&next->address, memory_order_relaxed);
}

// A program that takes a function's address has a symbol for it too, but an undefined one.
static bool is_defined_earlier(const char* name) {
  Dl_info own;
  Dl_info first;
  const ElfW(Sym)* symbol = nullptr;
  return dladdr((const void*)&settings, &own) != 0 &&
         dladdr1(dlsym(RTLD_DEFAULT, name), &first, (void**)&symbol, RTLD_DL_SYMENT) != 0 &&
         first.dli_fbase != own.dli_fbase && symbol != nullptr && symbol->st_shndx != SHN_UNDEF;
}

[[gnu::constructor]] static void start(void) {
  find_all();
  has_started = true;
  tell(on_load, 0);
  for (const Next* next = first_next; next != end_of_nexts; ++next) {
    if (is_watched(next->function) && is_defined_earlier(next->name)) {
      tell(on_own_definition, next->function);
    }
  }
}
