// The library may run inside an interposed function of the C library, or in a signal handler. So it
// calls the kernel itself, which also leaves errno alone.
#pragma once

#include <stdbool.h>
#include <sys/syscall.h>

// Returns the negative of an error.
static inline long system_call(long number, long first, long second, long third) {
  long result;
  __asm__ __volatile__("syscall"
                       : "=a"(result)
                       : "a"(number), "D"(first), "S"(second), "d"(third)
                       : "rcx", "r11", "memory");
  return result;
}

// For the calls that return an address. NULL on failure.
static inline void* system_call_for_memory(long number, long first, long second, long third,
                                           long fourth) {
  register long r10 __asm__("r10") = fourth;
  register long r8 __asm__("r8") = -1;
  register long r9 __asm__("r9") = 0;
  void* result;
  __asm__ __volatile__("syscall"
                       : "=a"(result)
                       : "a"(number), "D"(first), "S"(second), "d"(third), "r"(r10), "r"(r8),
                         "r"(r9)
                       : "rcx", "r11", "memory");
  return (long)result < 0 ? (void*)0 : result;
}
