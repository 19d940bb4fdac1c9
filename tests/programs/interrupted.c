// Waits in one call while another thread sends it a signal, and prints the call's result.
//
//   interrupted readv|epoll_wait|poll ignored|restarting|failing
//
// The second argument says whether the signal has a handler, and whether that has SA_RESTART.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): the C library's own switch
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/uio.h>
#include <unistd.h>

static int ends[2];
static atomic_bool has_returned;

static void on_signal(int signal) {
  (void)signal;
}

static int is_asleep_with_no_signal(void) {
  char status[4096] = {0};
  FILE* file = fopen("/proc/self/status", "r");
  const size_t size = fread(status, 1, sizeof status - 1, file);
  fclose(file);
  return size > 0 && strstr(status, "State:\tS") && strstr(status, "SigPnd:\t0000000000000000");
}

static void await_sleep(void) {
  do {
    usleep(1000);
  } while (!atomic_load(&has_returned) && !is_asleep_with_no_signal());
}

static void* interrupt(void* unused) {
  await_sleep();
  tgkill(getpid(), getpid(), SIGWINCH);
  await_sleep();
  if (write(ends[1], "x", 1) != 1) {
    abort();
  }
  return unused;
}

int main(int argc, char** argv) {
  if (argc != 3 || pipe(ends) != 0) {
    return 2;
  }
  if (strcmp(argv[2], "ignored") != 0) {
    const struct sigaction action = {.sa_handler = on_signal,
                                     .sa_flags = argv[2][0] == 'r' ? SA_RESTART : 0};
    sigaction(SIGWINCH, &action, NULL);
  }
  const int set = epoll_create1(0);
  struct epoll_event event = {EPOLLIN, {0}};
  epoll_ctl(set, EPOLL_CTL_ADD, ends[0], &event);
  char byte = 0;

  pthread_t thread;
  pthread_create(&thread, NULL, interrupt, NULL);
  long result = 0;
  if (strcmp(argv[1], "readv") == 0) {
    result = readv(ends[0], &(struct iovec){&byte, 1}, 1);
  } else if (strcmp(argv[1], "poll") == 0) {
    result = poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 60000);
  } else {
    result = epoll_wait(set, &event, 1, -1);
  }
  fprintf(stderr, "%ld\n", result < 0 ? -errno : result);
  atomic_store(&has_returned, 1);
  pthread_join(thread, NULL);
  return 0;
}
