// Steps through a child's code, and writes out what a tracer would copy at each instruction:
// the size of the stack, a `user_regs_struct`, and the stack. A size of 0 and /proc/self/maps
// follow.
//
// The argument says from where the code is called: "main", "thread", "signal" or "jit".
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): the C library's own switch
#include <alloca.h>
#include <elf.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SEPARATE __attribute__((noinline, used))
#define UNUSED __attribute__((unused))

static const char* stack_end;
static volatile long sink;

static void write_step(pid_t tid) {
  static char stack[1 << 16];
  struct user_regs_struct registers;
  ptrace(PTRACE_GETREGSET, tid, NT_PRSTATUS, &(struct iovec){&registers, sizeof registers});
#ifdef __x86_64__
  const uint64_t pointer = registers.rsp;
#else
  const uint64_t pointer = registers.sp;
#endif
  const uint64_t size = ptrace(PTRACE_PEEKDATA, tid, &stack_end, NULL) - pointer;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): an address of the child
  const struct iovec remote = {(void*)pointer, size};
  process_vm_readv(tid, &(struct iovec){stack, sizeof stack}, 1, &remote, 1, 0);
  fwrite(&size, sizeof size, 1, stdout);
  fwrite(&registers, sizeof registers, 1, stdout);
  fwrite(stack, 1, size, stdout);
}

// From one SIGUSR2 to the next.
static int step_child(void) {
  int status = 0;
  const pid_t tid = waitpid(-1, &status, __WALL);
  do {
    write_step(tid);
    ptrace(PTRACE_SINGLESTEP, tid, NULL, NULL);
  } while (waitpid(tid, &status, __WALL) == tid && WSTOPSIG(status) == SIGTRAP);
  fflush(stdout);
  ptrace(PTRACE_DETACH, tid, NULL, NULL);
  return wait(NULL) < 0;
}

// It has no unwind rules.
void bare(void);
__asm__(".text\n.balign 16\n.skip 16\n.type bare, @function\nbare: ret\n.size bare, . - bare");

// One call is bound only now, and the other goes into the vDSO.
SEPARATE static void inner(void) {
  bare();
  struct timespec resolution;
  sink += getppid() + clock_getres(CLOCK_MONOTONIC, &resolution);
}

SEPARATE void with_varying_frame(void) {
  volatile char* room = alloca(100 + (sink & 7));
  room[0] = 1;
  inner();
  sink += room[0];
}

SEPARATE void outer(void) {
  ptrace(PTRACE_TRACEME, 0, NULL, NULL);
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

static void call_from_generated_code(void) {
#ifdef __x86_64__
  // push %rbp; mov %rsp,%rbp; call *%rdi; pop %rbp; ret
  static const char code[] = "\x55\x48\x89\xe5\xff\xd7\x5d\xc3";
#else
  // stp x29, x30, [sp, -32]!; mov x29, sp; blr x0; ldp x29, x30, [sp], 32; ret
  static const uint32_t code[] = {0xa9be7bfd, 0x910003fd, 0xd63f0000, 0xa8c27bfd, 0xd65f03c0};
#endif
  void* page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(page, code, sizeof code);
  mprotect(page, 4096, PROT_READ | PROT_EXEC);
  ((void (*)(void (*)(void)))page)(outer);
  ++sink;
}

int main(int count, char** arguments) {
  const char* mode = count > 1 ? arguments[1] : "main";
  stack_end = (const char*)arguments;
  if (fork() != 0) {
    return step_child();
  }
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
