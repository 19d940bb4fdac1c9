// Uses every kind of lock in ways whose outcome does not depend on timing. The argument chooses
// the task. It exits with 1 if any call gives another result than POSIX says.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

#define EXPECT(call, result) expect(__LINE__, (call) == (result))
#define NAMED __attribute__((noinline)) static

static void expect(int line, int holds) {
  if (!holds) {
    fprintf(stderr, "lock_work: line %d\n", line);
    exit(1);
  }
}

pthread_mutex_t plain = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t outer = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
pthread_mutex_t checked = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
pthread_mutex_t adaptive = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
pthread_mutex_t robust;
pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
pthread_cond_t ready = PTHREAD_COND_INITIALIZER;
pthread_spinlock_t spin;
mtx_t standard;

static const struct timespec long_ago = {0, 1};
static const struct timespec no_time = {0, -1};

static pthread_t start(void* (*work)(void*), void* argument) {
  pthread_t thread;
  EXPECT(pthread_create(&thread, NULL, work, argument), 0);
  return thread;
}

static void* fail_to_get_any(void* unused) {
  EXPECT(pthread_mutex_trylock(&plain), EBUSY);
  EXPECT(pthread_mutex_timedlock(&plain, &long_ago), ETIMEDOUT);
  EXPECT(pthread_mutex_clocklock(&adaptive, CLOCK_MONOTONIC, &long_ago), ETIMEDOUT);
  EXPECT(pthread_rwlock_trywrlock(&table), EBUSY);
  EXPECT(pthread_rwlock_timedwrlock(&table, &long_ago), ETIMEDOUT);
  EXPECT(pthread_spin_trylock(&spin), EBUSY);
  EXPECT(mtx_trylock(&standard), thrd_busy);
  return unused;
}

static void every_kind(void) {
  pthread_spin_init(&spin, PTHREAD_PROCESS_PRIVATE);
  EXPECT(mtx_init(&standard, mtx_plain), thrd_success);
  EXPECT(pthread_mutex_lock(&plain), 0);
  EXPECT(pthread_mutex_lock(&adaptive), 0);
  EXPECT(pthread_rwlock_rdlock(&table), 0);
  EXPECT(pthread_spin_lock(&spin), 0);
  EXPECT(mtx_lock(&standard), thrd_success);
  pthread_join(start(fail_to_get_any, NULL), NULL);
  EXPECT(pthread_cond_timedwait(&ready, &plain, &long_ago), ETIMEDOUT);
  EXPECT(pthread_cond_broadcast(&ready), 0);
  EXPECT(pthread_rwlock_unlock(&table), 0);
  EXPECT(pthread_rwlock_timedwrlock(&table, &no_time), EINVAL);
  EXPECT(pthread_rwlock_wrlock(&table), 0);
  EXPECT(pthread_rwlock_unlock(&table), 0);
  EXPECT(pthread_mutex_lock(&recursive), 0);
  EXPECT(pthread_mutex_lock(&recursive), 0);
  EXPECT(pthread_mutex_unlock(&recursive), 0);
  EXPECT(pthread_mutex_unlock(&recursive), 0);
  EXPECT(pthread_mutex_unlock(&checked), EPERM);
}

static void* die_holding(void* unused) {
  EXPECT(pthread_mutex_lock(&robust), 0);
  return unused;
}

static void release_plain(void* unused) {
  (void)unused;
  EXPECT(pthread_mutex_unlock(&plain), 0);
}

static void* wait_cancelled(void* unused) {
  EXPECT(pthread_mutex_lock(&plain), 0);
  pthread_cleanup_push(release_plain, NULL);
  pthread_cancel(pthread_self());
  pthread_cond_wait(&ready, &plain);
  pthread_cleanup_pop(0);
  return unused;
}

static void sudden_ends(void) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&robust, &attributes);
  pthread_join(start(die_holding, NULL), NULL);
  EXPECT(pthread_mutex_lock(&robust), EOWNERDEAD);
  EXPECT(pthread_mutex_unlock(&robust), 0);
  EXPECT(pthread_mutex_lock(&robust), ENOTRECOVERABLE);
  EXPECT(pthread_mutex_lock(&robust), ENOTRECOVERABLE);
  pthread_join(start(wait_cancelled, NULL), NULL);
}

NAMED void* take_both(void* unused) {
  EXPECT(pthread_mutex_lock(&outer), 0);
  EXPECT(pthread_mutex_lock(&plain), 0);
  EXPECT(pthread_mutex_unlock(&plain), 0);
  EXPECT(pthread_mutex_unlock(&outer), 0);
  return unused;
}

// glibc sets the word to 2 before it sleeps.
NAMED void hold_until_missed(void) {
  EXPECT(pthread_mutex_lock(&plain), 0);
  const pthread_t thread = start(take_both, NULL);
  while (__atomic_load_n(&plain.__data.__lock, __ATOMIC_RELAXED) != 2) {
    usleep(100);
  }
  usleep(2000);
  EXPECT(pthread_mutex_unlock(&plain), 0);
  pthread_join(thread, NULL);
}

NAMED void* take_often(void* times) {
  for (int i = 0; i < *(const int*)times; ++i) {
    pthread_mutex_lock(&plain);
    pthread_mutex_unlock(&plain);
  }
  return NULL;
}

// Of 200 attempts on `plain`, 20 block for 2 ms or more, while `outer` is held.
static void contend(void) {
  for (int i = 0; i < 20; ++i) {
    hold_until_missed();
  }
  take_often(&(int){160});
}

static void race(int times) {
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i) {
    threads[i] = start(take_often, &times);
  }
  for (int i = 0; i < 4; ++i) {
    pthread_join(threads[i], NULL);
  }
}

int main(int argc, char** argv) {
  const char* task = argc > 1 ? argv[1] : "";
  if (strcmp(task, "kinds") == 0) {
    every_kind();
  } else if (strcmp(task, "ends") == 0) {
    sudden_ends();
  } else if (strcmp(task, "contend") == 0) {
    contend();
  } else if (strcmp(task, "race") == 0 && argc > 2) {
    race((int)strtol(argv[2], NULL, 10));
  } else if (strcmp(task, "alone") == 0 && argc > 2) {
    take_often(&(int){(int)strtol(argv[2], NULL, 10)});
  } else {
    return 2;
  }
  return 0;
}
