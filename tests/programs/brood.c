// Makes children in every way that the C library has. Each calls work() as the first thing it does.
// In all there are 10 calls for each round, and the exit status says whether every child ended
// well.
//
//   brood ROUNDS [GATE]   It first waits for a line from the file GATE.
#define _GNU_SOURCE            // NOLINT(bugprone-reserved-identifier): the C library's own switch
#define _SDT_HAS_SEMAPHORES 1  // NOLINT(bugprone-reserved-identifier): the header's own switch
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sdt.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((section(".probes"))) volatile unsigned short brood_worked_semaphore;

static char* child_words[] = {"brood", "child", NULL};
static int failures;

__attribute__((noinline)) int work(int way) {
  if (brood_worked_semaphore != 0) {
    STAP_PROBE1(brood, worked, way);
  }
  __asm__ volatile("" : "+r"(way));
  return way;
}

static void await(pid_t child) {
  int status = 0;
  if (waitpid(child, &status, WUNTRACED) != child || status != 0) {
    __atomic_fetch_add(&failures, 1, __ATOMIC_RELAXED);
  }
}

static void fork_generations(int left) {
  const pid_t child = fork();
  if (child == 0) {
    work(1);
    if (left > 1) {
      fork_generations(left - 1);
    }
    _exit(failures);
  }
  await(child);
}

static void* fork_in_thread(void* nothing) {
  fork_generations(1);
  return nothing;
}

static void run_round(const char* self) {
  work(0);
  fork_generations(3);

  pthread_t threads[2];
  for (int i = 0; i < 2; ++i) {
    pthread_create(&threads[i], NULL, fork_in_thread, NULL);
  }
  for (int i = 0; i < 2; ++i) {
    pthread_join(threads[i], NULL);
  }

  pid_t child = fork();
  if (child == 0) {
    work(1);
    execv("/nowhere", child_words);
    execv(self, child_words);
    _exit(1);
  }
  await(child);

  child = vfork();  // NOLINT(clang-analyzer-security.insecureAPI.vfork, bugprone-unsafe-functions)
  if (child == 0) {
    execv(self, child_words);
    _exit(1);
  }
  await(child);

  posix_spawn(&child, self, NULL, NULL, child_words, environ);
  await(child);
}

int main(int count, char** words) {
  if (count < 2 || strcmp(words[1], "child") == 0) {
    return work(2) - 2;
  }
  if (count > 2) {
    FILE* gate = fopen(words[2], "re");
    (void)fgetc(gate);
    (void)fclose(gate);
  }
  for (long left = strtol(words[1], NULL, 10); left > 0; --left) {
    run_round(words[0]);
  }
  return failures;
}
