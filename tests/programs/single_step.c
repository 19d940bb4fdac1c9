// Steps through some of its own code, and writes out what a tracer would copy at each instruction:
// the size of the stack, a `user_regs_struct`, and the stack. A size of 0 and /proc/self/maps
// follow.
//
// The argument says from where the code is called: "main", "thread", "signal" or "jit".
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): the C library's own switch
#include <alloca.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/user.h>
#include <time.h>
#include <unistd.h>

#define SEPARATE __attribute__((noinline, used))
#define UNUSED __attribute__((unused))

static const char* stack_end;
static volatile long sink;

static void toggle_stepping(UNUSED int signal, UNUSED siginfo_t* info, void* context) {
  ((ucontext_t*)context)->uc_mcontext.gregs[REG_EFL] ^= 0x100;
}

static void write_step(UNUSED int signal, UNUSED siginfo_t* info, void* context) {
  const greg_t* saved = ((ucontext_t*)context)->uc_mcontext.gregs;
  const struct user_regs_struct registers = {.rax = saved[REG_RAX],
                                             .rbx = saved[REG_RBX],
                                             .rcx = saved[REG_RCX],
                                             .rdx = saved[REG_RDX],
                                             .rsi = saved[REG_RSI],
                                             .rdi = saved[REG_RDI],
                                             .rbp = saved[REG_RBP],
                                             .rsp = saved[REG_RSP],
                                             .r8 = saved[REG_R8],
                                             .r9 = saved[REG_R9],
                                             .r10 = saved[REG_R10],
                                             .r11 = saved[REG_R11],
                                             .r12 = saved[REG_R12],
                                             .r13 = saved[REG_R13],
                                             .r14 = saved[REG_R14],
                                             .r15 = saved[REG_R15],
                                             .rip = saved[REG_RIP]};
  const uint64_t size = (uintptr_t)stack_end - registers.rsp;
  fwrite(&size, sizeof size, 1, stdout);
  fwrite(&registers, sizeof registers, 1, stdout);
  fwrite(stack_end - size, 1, size, stdout);
}

// It has no unwind rules.
void bare(void);
__asm__(".text\n.skip 16\n.type bare, @function\nbare: ret\n.size bare, 1");

// One call is bound only now, and the other goes into the vDSO.
SEPARATE static void inner(void) {
  bare();
  sink += getppid() + time(NULL);
}

SEPARATE void with_varying_frame(void) {
  volatile char* room = alloca(100 + (sink & 7));
  room[0] = 1;
  inner();
  sink += room[0];
}

SEPARATE void outer(void) {
  raise(SIGUSR2);
  with_varying_frame();
  raise(SIGUSR2);
  ++sink;
}

SEPARATE static void* in_thread(UNUSED void* argument) {
  pthread_attr_t attributes;
  void* start = NULL;
  size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &start, &size);
  stack_end = (const char*)start + size;
  outer();
  return NULL;
}

SEPARATE static void in_handler(UNUSED int signal) {
  outer();
  ++sink;
}

// push %rbp; mov %rsp,%rbp; call *%rdi; pop %rbp; ret
static void call_from_generated_code(void) {
  static const char code[] = "\x55\x48\x89\xe5\xff\xd7\x5d\xc3";
  void* page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(page, code, sizeof code);
  mprotect(page, 4096, PROT_READ | PROT_EXEC);
  ((void (*)(void (*)(void)))page)(outer);
  ++sink;
}

int main(int count, char** arguments) {
  const char* mode = count > 1 ? arguments[1] : "main";
  stack_end = (const char*)arguments;
  sigaction(SIGUSR2, &(struct sigaction){.sa_sigaction = toggle_stepping, .sa_flags = SA_SIGINFO},
            NULL);
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = write_step, .sa_flags = SA_SIGINFO}, NULL);
  if (strcmp(mode, "thread") == 0) {
    pthread_t thread;
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);
  } else if (strcmp(mode, "signal") == 0) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = in_handler}, NULL);
    raise(SIGUSR1);
  } else if (strcmp(mode, "jit") == 0) {
    call_from_generated_code();
  } else {
    outer();
  }
  fwrite(&(uint64_t){0}, sizeof(uint64_t), 1, stdout);
  FILE* maps = fopen("/proc/self/maps", "r");
  for (int c = 0; (c = getc(maps)) != EOF;) {
    putchar(c);
  }
  return 0;
}
