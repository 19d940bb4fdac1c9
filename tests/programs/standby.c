// Something to attach to. It has two threads, which wait in read(2) and epoll_pwait(2), and a
// child. Once it has printed its pid, a line of input makes each of them call getppid 100 times, as
// do a new thread and a new child. It prints "done" if no call has failed.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static int gate[2];

static void* work(void* unused) {
  for (int i = 0; i < 100; i++) {
    getppid();
  }
  for (volatile int i = 0; i < 20000000; i++) {
  }
  return unused;
}

static void* await_gate_and_work(void* unused) {
  const int set = epoll_create1(0);
  struct epoll_event event = {EPOLLIN, {0}};
  epoll_ctl(set, EPOLL_CTL_ADD, gate[0], &event);
  if (write(gate[0], "", 1) != 1 || epoll_pwait(set, &event, 1, 600000, NULL) != 1) {
    abort();
  }
  return work(unused);
}

static void run_in_child(void* (*body)(void*)) {
  if (fork() == 0) {
    close(gate[1]);
    body(NULL);
    _exit(0);
  }
}

int main(void) {
  socketpair(AF_UNIX, SOCK_STREAM, 0, gate);
  pthread_t threads[2];
  run_in_child(await_gate_and_work);
  pthread_create(&threads[0], NULL, await_gate_and_work, NULL);
  char bytes[2];
  recv(gate[1], bytes, sizeof bytes, MSG_WAITALL);
  dprintf(STDOUT_FILENO, "%d\n", getpid());

  if (read(STDIN_FILENO, bytes, 1) != 1 || write(gate[1], "", 1) != 1) {
    return 1;
  }
  run_in_child(work);
  pthread_create(&threads[1], NULL, work, NULL);
  work(NULL);
  pthread_join(threads[0], NULL);
  pthread_join(threads[1], NULL);
  for (int status = 0; wait(&status) > 0;) {
    if (status != 0) {
      return 1;
    }
  }
  puts("done");
  return 0;
}
