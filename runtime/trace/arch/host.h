// What live tracing must know of the processor that dtq is built for: x86-64 or arm64. The BPF
// programs include this too, so it is both C and C++.
#pragma once

#ifdef __cplusplus
namespace dtq::host {
#endif

// NOLINTBEGIN(performance-enum-size, modernize-avoid-c-arrays)

// A register is known by its place in the kernel's `pt_regs`, which begins as `user_regs_struct`
// does. "Narrow" is the 32-bit ABI that the same kernel runs.
#if defined(__aarch64__) || defined(__TARGET_ARCH_arm64)
#define DTQ_ON_ARM64 1

enum {
  register_result = 0,
  register_link = 30,
  register_sp = 31,
  register_pc = 32,
  register_count = 34,
  user_register_count = 34,
};
// The result replaces the first argument, of which the kernel keeps a copy.
static const int call_registers[] = {register_count, 1, 2, 3, 4, 5};
static const int narrow_call_registers[] = {register_count, 1, 2, 3, 4, 5};

enum {
  narrow_bind = 282,
  narrow_connect = 283,
  narrow_listen = 284,
  narrow_accept = 285,
  narrow_accept4 = 366,
  narrow_execveat = 387,
};

// In glibc's `struct pthread`.
enum { robust_list_offset = 0xe0 };

#else
#define DTQ_ON_ARM64 0

enum {
  register_result = 10,
  register_pc = 16,
  register_sp = 19,
  register_count = 21,
  // With the segment registers.
  user_register_count = 27,
};
// rdi, rsi, rdx, r10, r8 and r9; and ebx, ecx, edx, esi, edi and ebp.
static const int call_registers[] = {14, 13, 12, 7, 9, 8};
static const int narrow_call_registers[] = {5, 11, 12, 13, 14, 4};

enum {
  narrow_execveat = 358,
  narrow_bind = 361,
  narrow_connect = 362,
  narrow_listen = 363,
  narrow_accept4 = 364,
  // There is no other.
  narrow_accept = narrow_accept4,
};

enum { robust_list_offset = 0x2e0 };

#endif

enum {
  narrow_exit = 1,
  narrow_read = 3,
  narrow_write = 4,
  narrow_execve = 11,
  narrow_sigreturn = 119,
  narrow_rt_sigreturn = 173,
};

// NOLINTEND(performance-enum-size, modernize-avoid-c-arrays)

#ifdef __cplusplus
inline constexpr bool is_arm64 = DTQ_ON_ARM64;
// As uname gives them.
inline constexpr const char* machine = is_arm64 ? "aarch64" : "x86_64";
inline constexpr const char* narrow_machine = is_arm64 ? "arm" : "i686";

}  // namespace dtq::host
#endif
