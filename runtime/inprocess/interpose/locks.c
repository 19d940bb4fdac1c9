// plockstat. A lock is first tried, which tells a miss from a hit, and only then waited for.
//
// An acquisition fires when the lock has been taken, and a release before it is given up. So the
// holds of a mutex never overlap in the trace.
#include <pthread.h>
#include <threads.h>
#include <time.h>

#include "runtime/inprocess/interpose/wrapper.h"

// In the `__kind` of glibc's mutexes, which static initialisers have made part of its ABI.
enum { type_mask = 3, robust_flag = 16 };
// As glibc's tunable `mutex_spin_count` has by default.
enum { adaptive_spins = 100 };

static void fire(Call call, Happening happening, const volatile void* lock, int64_t first,
                 int64_t second) {
  fire_record(call, happening, (Record){.words = {WORD(lock), first, second}}, nullptr);
}

static void relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#else
  __asm__ volatile("yield");
#endif
}

// How long a call waits.
typedef struct Deadline {
  enum { never, by_own_clock, by_given_clock } kind;
  const struct timespec* time;
  clockid_t clock;
} Deadline;

static const Deadline no_deadline = {.kind = never};

static Deadline at(const struct timespec* time) {
  return (Deadline){.kind = by_own_clock, .time = time};
}

static Deadline on_clock(clockid_t clock, const struct timespec* time) {
  return (Deadline){.kind = by_given_clock, .time = time, .clock = clock};
}

// A call with any other may fail although the lock is free, so it must not be tried first.
static bool is_valid(Deadline deadline) {
  return (deadline.kind != by_given_clock || deadline.clock == CLOCK_REALTIME ||
          deadline.clock == CLOCK_MONOTONIC) &&
         (deadline.time == nullptr ||
          (deadline.time->tv_nsec >= 0 && deadline.time->tv_nsec < 1'000'000'000));
}

#define HIDES(symbol) DECLARE_NEXT(symbol, symbol)
#define REAL(symbol) ((typeof(&(symbol)))address_of(&next_##symbol))

// Mutexes.

HIDES(pthread_mutex_lock);
HIDES(pthread_mutex_timedlock);
HIDES(pthread_mutex_clocklock);
HIDES(pthread_mutex_trylock);
HIDES(pthread_mutex_unlock);

static int type_of(const pthread_mutex_t* mutex) {
  return mutex->__data.__kind & type_mask;
}

// By the thread that holds it.
static bool is_held_again(const pthread_mutex_t* mutex) {
  return type_of(mutex) == PTHREAD_MUTEX_RECURSIVE && mutex->__data.__count > 1;
}

// The heir of a robust mutex gets both it and an error.
static bool is_taken(int error) {
  return error == 0 || error == EOWNERDEAD;
}

static int wait_for_mutex(pthread_mutex_t* mutex, Deadline deadline) {
  switch (deadline.kind) {
    case by_own_clock:
      return REAL(pthread_mutex_timedlock)(mutex, deadline.time);
    case by_given_clock:
      return REAL(pthread_mutex_clocklock)(mutex, deadline.clock, deadline.time);
    default:
      return REAL(pthread_mutex_lock)(mutex);
  }
}

// glibc's trylock leaves a robust mutex locked if it cannot be recovered, which its lock does not.
static int try_mutex(pthread_mutex_t* mutex) {
  if ((mutex->__data.__kind & robust_flag) == 0) {
    return REAL(pthread_mutex_trylock)(mutex);
  }
  const int error = REAL(pthread_mutex_timedlock)(mutex, &(struct timespec){});
  return error == ETIMEDOUT ? EBUSY : error;
}

static int end_mutex_attempt(Call call, pthread_mutex_t* mutex, int error, int spins) {
  if (is_taken(error)) {
    fire(call, on_mutex_acquire, mutex, is_held_again(mutex), spins);
  }
  if (error != 0) {
    fire(call, error == EBUSY ? on_mutex_busy : on_mutex_error, mutex, error == EBUSY ? 0 : error,
         0);
  }
  return error;
}

static int lock_mutex(Call call, pthread_mutex_t* mutex, Deadline deadline) {
  if (!is_watched(call.function)) {
    return wait_for_mutex(mutex, deadline);
  }
  int error = is_valid(deadline) ? try_mutex(mutex) : wait_for_mutex(mutex, deadline);
  int spins = 0;
  if (error == EBUSY && type_of(mutex) == PTHREAD_MUTEX_ADAPTIVE_NP) {
    fire(call, on_mutex_spin, mutex, 0, 0);
    for (; error == EBUSY && spins < adaptive_spins; ++spins) {
      relax();
      error = try_mutex(mutex);
    }
    fire(call, on_mutex_spun, mutex, is_taken(error), spins);
  }
  if (error == EBUSY) {
    fire(call, on_mutex_block, mutex, 0, 0);
    error = wait_for_mutex(mutex, deadline);
    fire(call, on_mutex_blocked, mutex, is_taken(error), 0);
  }
  return end_mutex_attempt(call, mutex, error, spins);
}

static int trylock_mutex(Call call, pthread_mutex_t* mutex) {
  return end_mutex_attempt(call, mutex, REAL(pthread_mutex_trylock)(mutex), 0);
}

// Once it is unlocked, another thread may free it.
static int unlock_mutex(Call call, pthread_mutex_t* mutex) {
  fire(call, on_mutex_release, mutex, is_held_again(mutex), 0);
  const int error = REAL(pthread_mutex_unlock)(mutex);
  if (error != 0) {
    fire(call, on_mutex_error, mutex, error, 0);
  }
  return error;
}

EXPORT(int, pthread_mutex_lock, (pthread_mutex_t * mutex)) {
  return lock_mutex(THIS_CALL(in_pthread_mutex_lock), mutex, no_deadline);
}

EXPORT(int, pthread_mutex_timedlock, (pthread_mutex_t * mutex, const struct timespec* time)) {
  return lock_mutex(THIS_CALL(in_pthread_mutex_timedlock), mutex, at(time));
}

EXPORT(int, pthread_mutex_clocklock,
       (pthread_mutex_t * mutex, clockid_t clock, const struct timespec* time)) {
  return lock_mutex(THIS_CALL(in_pthread_mutex_clocklock), mutex, on_clock(clock, time));
}

EXPORT(int, pthread_mutex_trylock, (pthread_mutex_t * mutex)) {
  return trylock_mutex(THIS_CALL(in_pthread_mutex_trylock), mutex);
}

EXPORT(int, pthread_mutex_unlock, (pthread_mutex_t * mutex)) {
  return unlock_mutex(THIS_CALL(in_pthread_mutex_unlock), mutex);
}

// Spinlocks, which fire the probes of mutexes.

HIDES(pthread_spin_lock);
HIDES(pthread_spin_trylock);
HIDES(pthread_spin_unlock);

EXPORT(int, pthread_spin_lock, (pthread_spinlock_t * lock)) {
  const Call call = THIS_CALL(in_pthread_spin_lock);
  if (!is_watched(call.function)) {
    return REAL(pthread_spin_lock)(lock);
  }
  int64_t spins = 0;
  if (REAL(pthread_spin_trylock)(lock) != 0) {
    fire(call, on_mutex_spin, lock, 0, 0);
    do {
      relax();
      ++spins;
    } while (REAL(pthread_spin_trylock)(lock) != 0);
    fire(call, on_mutex_spun, lock, true, spins);
  }
  fire(call, on_mutex_acquire, lock, false, spins);
  return 0;
}

EXPORT(int, pthread_spin_trylock, (pthread_spinlock_t * lock)) {
  const int error = REAL(pthread_spin_trylock)(lock);
  fire(THIS_CALL(in_pthread_spin_trylock), error == 0 ? on_mutex_acquire : on_mutex_busy, lock, 0,
       0);
  return error;
}

EXPORT(int, pthread_spin_unlock, (pthread_spinlock_t * lock)) {
  fire(THIS_CALL(in_pthread_spin_unlock), on_mutex_release, lock, false, 0);
  return REAL(pthread_spin_unlock)(lock);
}

// Readers-writer locks.

HIDES(pthread_rwlock_rdlock);
HIDES(pthread_rwlock_timedrdlock);
HIDES(pthread_rwlock_clockrdlock);
HIDES(pthread_rwlock_tryrdlock);
HIDES(pthread_rwlock_wrlock);
HIDES(pthread_rwlock_timedwrlock);
HIDES(pthread_rwlock_clockwrlock);
HIDES(pthread_rwlock_trywrlock);
HIDES(pthread_rwlock_unlock);

typedef enum Role { reader, writer } Role;

static int wait_for_rwlock(pthread_rwlock_t* lock, Role role, Deadline deadline) {
  switch (deadline.kind) {
    case by_own_clock:
      return role == writer ? REAL(pthread_rwlock_timedwrlock)(lock, deadline.time)
                            : REAL(pthread_rwlock_timedrdlock)(lock, deadline.time);
    case by_given_clock:
      return role == writer ? REAL(pthread_rwlock_clockwrlock)(lock, deadline.clock, deadline.time)
                            : REAL(pthread_rwlock_clockrdlock)(lock, deadline.clock, deadline.time);
    default:
      return role == writer ? REAL(pthread_rwlock_wrlock)(lock) : REAL(pthread_rwlock_rdlock)(lock);
  }
}

static int try_rwlock(pthread_rwlock_t* lock, Role role) {
  return role == writer ? REAL(pthread_rwlock_trywrlock)(lock)
                        : REAL(pthread_rwlock_tryrdlock)(lock);
}

static int end_rwlock_attempt(Call call, pthread_rwlock_t* lock, Role role, int error) {
  if (error == 0 || error == EBUSY) {
    fire(call, error == 0 ? on_rw_acquire : on_rw_busy, lock, role, 0);
  } else {
    fire(call, on_rw_error, lock, role, error);
  }
  return error;
}

static int lock_rwlock(Call call, pthread_rwlock_t* lock, Role role, Deadline deadline) {
  if (!is_watched(call.function)) {
    return wait_for_rwlock(lock, role, deadline);
  }
  int error = is_valid(deadline) ? try_rwlock(lock, role) : wait_for_rwlock(lock, role, deadline);
  if (error == EBUSY) {
    fire(call, on_rw_block, lock, role, 0);
    error = wait_for_rwlock(lock, role, deadline);
    fire(call, on_rw_blocked, lock, role, error == 0);
  }
  return end_rwlock_attempt(call, lock, role, error);
}

#define WRAP_RWLOCK(mode, role)                                                         \
  EXPORT(int, pthread_rwlock_##mode, (pthread_rwlock_t * lock)) {                       \
    return lock_rwlock(THIS_CALL(in_pthread_rwlock_##mode), lock, role, no_deadline);   \
  }                                                                                     \
  EXPORT(int, pthread_rwlock_timed##mode,                                               \
         (pthread_rwlock_t * lock, const struct timespec* time)) {                      \
    return lock_rwlock(THIS_CALL(in_pthread_rwlock_timed##mode), lock, role, at(time)); \
  }                                                                                     \
  EXPORT(int, pthread_rwlock_clock##mode,                                               \
         (pthread_rwlock_t * lock, clockid_t clock, const struct timespec* time)) {     \
    return lock_rwlock(THIS_CALL(in_pthread_rwlock_clock##mode), lock, role,            \
                       on_clock(clock, time));                                          \
  }                                                                                     \
  EXPORT(int, pthread_rwlock_try##mode, (pthread_rwlock_t * lock)) {                    \
    return end_rwlock_attempt(THIS_CALL(in_pthread_rwlock_try##mode), lock, role,       \
                              try_rwlock(lock, role));                                  \
  }

WRAP_RWLOCK(rdlock, reader)
WRAP_RWLOCK(wrlock, writer)

EXPORT(int, pthread_rwlock_unlock, (pthread_rwlock_t * lock)) {
  const Call call = THIS_CALL(in_pthread_rwlock_unlock);
  const Role role = lock->__data.__cur_writer != 0 ? writer : reader;
  fire(call, on_rw_release, lock, role, 0);
  const int error = REAL(pthread_rwlock_unlock)(lock);
  if (error != 0) {
    fire(call, on_rw_error, lock, role, error);
  }
  return error;
}

// Condition variables. The C library gives up the mutex and takes it again out of our sight.

HIDES(pthread_cond_wait);
HIDES(pthread_cond_timedwait);
HIDES(pthread_cond_clockwait);
HIDES(pthread_cond_signal);
HIDES(pthread_cond_broadcast);

typedef struct CondWait {
  Call call;
  pthread_cond_t* cond;
  pthread_mutex_t* mutex;
  int error;
} CondWait;

static int wait_for_signal(pthread_cond_t* cond, pthread_mutex_t* mutex, Deadline deadline) {
  switch (deadline.kind) {
    case by_own_clock:
      return REAL(pthread_cond_timedwait)(cond, mutex, deadline.time);
    case by_given_clock:
      return REAL(pthread_cond_clockwait)(cond, mutex, deadline.clock, deadline.time);
    default:
      return REAL(pthread_cond_wait)(cond, mutex);
  }
}

static void end_cond_wait(void* argument) {
  const CondWait* wait = argument;
  const int error = wait->error;
  fire(wait->call, on_cond_blocked, wait->cond, is_taken(error), 0);
  if (error != EPERM && error != ENOTRECOVERABLE) {
    fire(wait->call, on_mutex_acquire, wait->mutex, is_held_again(wait->mutex), 0);
  }
  if (error == EPERM || error == ENOTRECOVERABLE || error == EOWNERDEAD) {
    fire(wait->call, on_mutex_error, wait->mutex, error, 0);
  }
}

// A thread that is cancelled while it waits has the mutex too, for its own handlers to release.
static int wait_on_cond(Call call, pthread_cond_t* cond, pthread_mutex_t* mutex,
                        Deadline deadline) {
  CondWait wait = {call, cond, mutex, ECANCELED};
  fire(call, on_mutex_release, mutex, is_held_again(mutex), 0);
  fire(call, on_cond_block, cond, WORD(mutex), 0);
  pthread_cleanup_push(end_cond_wait, &wait);
  wait.error = wait_for_signal(cond, mutex, deadline);
  pthread_cleanup_pop(true);
  return wait.error;
}

static int signal_cond(Call call, pthread_cond_t* cond) {
  fire(call, on_cond_signal, cond, 0, 0);
  return REAL(pthread_cond_signal)(cond);
}

static int broadcast_cond(Call call, pthread_cond_t* cond) {
  fire(call, on_cond_broadcast, cond, 0, 0);
  return REAL(pthread_cond_broadcast)(cond);
}

EXPORT(int, pthread_cond_wait, (pthread_cond_t * cond, pthread_mutex_t* mutex)) {
  return wait_on_cond(THIS_CALL(in_pthread_cond_wait), cond, mutex, no_deadline);
}

EXPORT(int, pthread_cond_timedwait,
       (pthread_cond_t * cond, pthread_mutex_t* mutex, const struct timespec* time)) {
  return wait_on_cond(THIS_CALL(in_pthread_cond_timedwait), cond, mutex, at(time));
}

EXPORT(int, pthread_cond_clockwait,
       (pthread_cond_t * cond, pthread_mutex_t* mutex, clockid_t clock,
        const struct timespec* time)) {
  return wait_on_cond(THIS_CALL(in_pthread_cond_clockwait), cond, mutex, on_clock(clock, time));
}

EXPORT(int, pthread_cond_signal, (pthread_cond_t * cond)) {
  return signal_cond(THIS_CALL(in_pthread_cond_signal), cond);
}

EXPORT(int, pthread_cond_broadcast, (pthread_cond_t * cond)) {
  return broadcast_cond(THIS_CALL(in_pthread_cond_broadcast), cond);
}

// <threads.h>. glibc's mtx_t and cnd_t are pthread's types, but it does not call those functions
// by their symbols.

static int as_in_c11(int error) {
  switch (error) {
    case 0:
      return thrd_success;
    case EBUSY:
      return thrd_busy;
    case ETIMEDOUT:
      return thrd_timedout;
    case ENOMEM:
      return thrd_nomem;
    default:
      return thrd_error;
  }
}

EXPORT(int, mtx_lock, (pthread_mutex_t * mutex)) {
  return as_in_c11(lock_mutex(THIS_CALL(in_mtx_lock), mutex, no_deadline));
}

EXPORT(int, mtx_timedlock, (pthread_mutex_t * mutex, const struct timespec* time)) {
  return as_in_c11(lock_mutex(THIS_CALL(in_mtx_timedlock), mutex, at(time)));
}

EXPORT(int, mtx_trylock, (pthread_mutex_t * mutex)) {
  return as_in_c11(trylock_mutex(THIS_CALL(in_mtx_trylock), mutex));
}

EXPORT(int, mtx_unlock, (pthread_mutex_t * mutex)) {
  return as_in_c11(unlock_mutex(THIS_CALL(in_mtx_unlock), mutex));
}

EXPORT(int, cnd_wait, (pthread_cond_t * cond, pthread_mutex_t* mutex)) {
  return as_in_c11(wait_on_cond(THIS_CALL(in_cnd_wait), cond, mutex, no_deadline));
}

EXPORT(int, cnd_timedwait,
       (pthread_cond_t * cond, pthread_mutex_t* mutex, const struct timespec* time)) {
  return as_in_c11(wait_on_cond(THIS_CALL(in_cnd_timedwait), cond, mutex, at(time)));
}

EXPORT(int, cnd_signal, (pthread_cond_t * cond)) {
  return as_in_c11(signal_cond(THIS_CALL(in_cnd_signal), cond));
}

EXPORT(int, cnd_broadcast, (pthread_cond_t * cond)) {
  return as_in_c11(broadcast_cond(THIS_CALL(in_cnd_broadcast), cond));
}
