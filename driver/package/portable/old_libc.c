// What the portable packages use that glibc 2.31 lacks; see bundle.py. This library is searched
// after the C library, so on a newer system nothing but dtq_start_program() is taken from here.
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/inprocess/interpose/find_object.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): all are the C library's

typedef void Constructor(int count, char** arguments, char** environment);

int __libc_start_main(void* main, int count, char** arguments, Constructor* construct,
                      void* destroy, void* linker_cleanup, void* stack_end);

static void run_constructors(int count, char** arguments, char** environment) {
  const struct link_map* program = _r_debug.r_map;
  ElfW(Addr) table[DT_NUM] = {};
  for (const ElfW(Dyn)* entry = program->l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag < DT_NUM) {
      table[entry->d_tag] = entry->d_un.d_val;
    }
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  Constructor* const* constructors = (Constructor**)(program->l_addr + table[DT_INIT_ARRAY]);
  for (size_t i = 0; i < table[DT_INIT_ARRAYSZ] / sizeof(Constructor*); ++i) {
    constructors[i](count, arguments, environment);
  }
}

// Before glibc 2.34 a program had to run its own constructors, as any version still lets it.
int dtq_start_program(void* main, int count, char** arguments, [[maybe_unused]] Constructor* none,
                      void* destroy, void* linker_cleanup, void* stack_end) {
  return __libc_start_main(main, count, arguments, run_constructors, destroy, linker_cleanup,
                           stack_end);
}

char __libc_single_threaded = 0;

int _dl_find_object(void* address, struct dl_find_object* result) {
  return find_object_by_search(address, result);
}

// On a 64-bit machine the C library's `struct stat` is the kernel's.
static int status_at(const char* path, void* status, int flags) {
  return (int)syscall(SYS_newfstatat, AT_FDCWD, path, status, flags);
}

int stat(const char* path, struct stat* status) {
  return status_at(path, status, 0);
}

int stat64(const char* path, struct stat64* status) {
  return status_at(path, status, 0);
}

int lstat(const char* path, struct stat* status) {
  return status_at(path, status, AT_SYMLINK_NOFOLLOW);
}

int lstat64(const char* path, struct stat64* status) {
  return status_at(path, status, AT_SYMLINK_NOFOLLOW);
}

int fstat(int file, struct stat* status) {
  return (int)syscall(SYS_fstat, file, status);
}

int fstat64(int file, struct stat64* status) {
  return (int)syscall(SYS_fstat, file, status);
}

int mknod(const char* path, mode_t mode, dev_t device) {
  return (int)syscall(SYS_mknodat, AT_FDCWD, path, mode, device);
}

int close_range(unsigned first, unsigned last, int flags) {
  return (int)syscall(SYS_close_range, first, last, flags);
}

int fsopen(const char* name, unsigned flags) {
  return (int)syscall(SYS_fsopen, name, flags);
}

int fsconfig(int context, unsigned command, const char* key, const void* value, int more) {
  return (int)syscall(SYS_fsconfig, context, command, key, value, more);
}

int fsmount(int context, unsigned flags, unsigned attributes) {
  return (int)syscall(SYS_fsmount, context, flags, attributes);
}

uint32_t arc4random(void) {
  uint32_t number = 0;
  if (getentropy(&number, sizeof number) != 0) {
    abort();
  }
  return number;
}

// Only LLVM's timers call it, and dtq starts none.
struct mallinfo2 mallinfo2(void) {
  return (struct mallinfo2){};
}

const char* strerrorname_np(int number) {
  static const char* const names[] = {
      "0",
#include "error_names.inc"
  };
  return (size_t)number < sizeof names / sizeof *names ? names[number] : nullptr;
}

const char* strerrordesc_np(int number) {
  return strerrorname_np(number) != nullptr ? strerror(number) : nullptr;
}

const char* sigabbrev_np(int number) {
  static const char* const names[] = {
      nullptr, "HUP",  "INT",  "QUIT", "ILL",    "TRAP",   "ABRT",  "BUS",  "FPE",  "KILL", "USR1",
      "SEGV",  "USR2", "PIPE", "ALRM", "TERM",   "STKFLT", "CHLD",  "CONT", "STOP", "TSTP", "TTIN",
      "TTOU",  "URG",  "XCPU", "XFSZ", "VTALRM", "PROF",   "WINCH", "POLL", "PWR",  "SYS"};
  return (size_t)number < sizeof names / sizeof *names ? names[number] : nullptr;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
