// Threads and processes that begin and end in the less usual ways. The argument names one.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): the C library's own switch
#include <fcntl.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pthread_t start(void* (*body)(void*), void* argument) {
  pthread_t thread;
  pthread_create(&thread, NULL, body, argument);
  return thread;
}

static void* run_true(void* unused) {
  execl("/bin/true", "true", NULL);
  return unused;
}

static void exec_in_thread(void) {
  pthread_join(start(run_true, NULL), NULL);
}

static void* outlive(void* first) {
  pthread_join(*(pthread_t*)first, NULL);
  getppid();
  exit(7);
}

static void first_thread_ends_first(void) {
  static pthread_t first;
  first = pthread_self();
  start(outlive, &first);
  pthread_exit(NULL);
}

static void* await_input(void* unused) {
  dprintf(STDOUT_FILENO, "waiting\n");
  while (getchar() != EOF) {
    getppid();
  }
  return unused;
}

static void wait_without_first_thread(void) {
  start(await_input, NULL);
  pthread_exit(NULL);
}

// The C library does this with CLONE_VFORK.
static void spawn(void) {
  pid_t child = 0;
  char* arguments[] = {"false", NULL};
  int status = 0;
  posix_spawn(&child, "/bin/false", NULL, NULL, arguments, environ);
  waitpid(child, &status, 0);
  fprintf(stderr, "status %d\n", WEXITSTATUS(status));
}

static void stop_and_continue(void) {
  int gate[2];
  char byte = 0;
  if (pipe(gate) != 0) {
    abort();
  }
  const pid_t child = fork();
  if (child == 0) {
    raise(SIGSTOP);
    _exit((int)read(gate[0], &byte, 1));
  }
  int status = 0;
  waitpid(child, &status, WUNTRACED);
  fprintf(stderr, "stopped by %d\n", WIFSTOPPED(status) ? WSTOPSIG(status) : 0);
  kill(child, SIGCONT);
  waitpid(child, &status, WCONTINUED);
  fprintf(stderr, "continued %d\n", WIFCONTINUED(status));
  kill(child, SIGTERM);
  waitpid(child, &status, 0);
  fprintf(stderr, "killed by %d\n", WIFSIGNALED(status) ? WTERMSIG(status) : 0);
}

static void* call_when_named(void* barrier) {
  pthread_barrier_wait(barrier);
  getppid();
  return NULL;
}

static void rename_threads(void) {
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, NULL, 2);
  const pthread_t other = start(call_when_named, &barrier);
  pthread_setname_np(other, "by-another");
  pthread_setname_np(pthread_self(), "by-itself");
  pthread_barrier_wait(&barrier);
  pthread_join(other, NULL);
  getppid();
}

static void* call_until_told(void* is_done) {
  while (!atomic_load((atomic_bool*)is_done)) {
    getegid();
  }
  return NULL;
}

// It ends only if the busy threads leave the first one its turn.
static void crowd(void) {
  static atomic_bool is_done;
  for (int i = 0; i < 8; i++) {
    start(call_until_told, &is_done);
  }
  for (int i = 0; i < 20; i++) {
    getppid();
  }
  atomic_store(&is_done, 1);
}

static void* fork_for_ever(void* unused) {
  while (fork() != 0) {
    wait(NULL);
  }
  _exit(0);
  return unused;
}

static void killed_while_forking(void) {
  for (int i = 0; i < 10; i++) {
    const pid_t child = fork();
    if (child == 0) {
      start(fork_for_ever, NULL);
      fork_for_ever(NULL);
    }
    usleep(2000);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
  }
}

static void narrow_call(void) {
#ifdef __x86_64__
  long result = 64;  // getppid in the 32-bit ABI
  __asm__ volatile("int $0x80" : "+a"(result) : : "r8", "r9", "r10", "r11", "memory");
#else
  _exit(1);
#endif
}

static void exec_at(void) {
  char* arguments[] = {"true", NULL};
  syscall(SYS_execveat, AT_FDCWD, "/bin/true", arguments, environ, 0);
}

// In seccomp's strict mode, a child may write, and is killed for asking for its parent.
static void strict(void) {
  if (fork() == 0) {
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0 && write(2, "strict\n", 7) == 7) {
      getppid();
    }
    syscall(SYS_exit, 0);
  }
  int status = 0;
  wait(&status);
  fprintf(stderr, "killed by %d\n", WIFSIGNALED(status) ? WTERMSIG(status) : 0);
}

static void many_calls(void) {
  const clock_t start = clock();
  for (int i = 0; i < 10000; i++) {
    getppid();
  }
  printf("used %.1f ms\n", 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC);
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*live)(void);
  } lives[] = {
      {"exec_in_thread", exec_in_thread},
      {"first_thread_ends_first", first_thread_ends_first},
      {"wait_without_first_thread", wait_without_first_thread},
      {"spawn", spawn},
      {"stop_and_continue", stop_and_continue},
      {"rename_threads", rename_threads},
      {"crowd", crowd},
      {"killed_while_forking", killed_while_forking},
      {"narrow_call", narrow_call},
      {"exec_at", exec_at},
      {"strict", strict},
      {"many_calls", many_calls},
  };
  for (size_t i = 0; argc == 2 && i < sizeof lives / sizeof *lives; i++) {
    if (strcmp(argv[1], lives[i].name) == 0) {
      lives[i].live();
      return 0;
    }
  }
  return 2;
}
