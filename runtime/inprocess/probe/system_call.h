// The library may run inside an interposed function of the C library, or in a signal handler. So it
// calls the kernel itself, which also leaves errno alone.
#pragma once

#include <stdbool.h>
#include <sys/syscall.h>

// The last two arguments are those of an anonymous mmap().
static inline long enter_kernel(long number, long first, long second, long third, long fourth) {
#ifdef __x86_64__
  register long r10 __asm__("r10") = fourth;
  register long r8 __asm__("r8") = -1;
  register long r9 __asm__("r9") = 0;
  long result;
  __asm__ __volatile__("syscall"
                       : "=a"(result)
                       : "a"(number), "D"(first), "S"(second), "d"(third), "r"(r10), "r"(r8),
                         "r"(r9)
                       : "rcx", "r11", "memory");
#else
  register long result __asm__("x0") = first;
  register long x1 __asm__("x1") = second;
  register long x2 __asm__("x2") = third;
  register long x3 __asm__("x3") = fourth;
  register long x4 __asm__("x4") = -1;
  register long x5 __asm__("x5") = 0;
  register long x8 __asm__("x8") = number;
  __asm__ __volatile__("svc 0"
                       : "+r"(result)
                       : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
                       : "memory");
#endif
  return result;
}

// Returns the negative of an error.
static inline long system_call(long number, long first, long second, long third) {
  return enter_kernel(number, first, second, third, 0);
}

// For the calls that return an address. NULL on failure.
static inline void* system_call_for_memory(long number, long first, long second, long third,
                                           long fourth) {
  const long result = enter_kernel(number, first, second, third, fourth);
  return result < 0 ? (void*)0 : (void*)result;  // NOLINT(performance-no-int-to-ptr)
}
