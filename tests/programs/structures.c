// Passes known structures to system calls, between two calls of getppid.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): the C library's own switch
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int main(void) {
  int pair[2];
  char first[3];
  char second[9];
  struct iovec out[] = {{"ab", 2}, {"cde", 3}};
  struct iovec in[] = {{first, sizeof first}, {second, sizeof second}};
  struct msghdr message = {.msg_iov = in, .msg_iovlen = 2};
  struct pollfd polled[] = {{3, POLLIN, 0}, {4, POLLIN, 0}};
  struct epoll_event event = {EPOLLOUT, {.u64 = 7}};
  struct stat status;
  const struct rlimit limit = {0, 0};
  const struct timespec nap = {0, 1000};
  unsigned long set = 1UL << 4;
  int ending = 0;
  close_range(3, ~0U, 0);
  const pid_t child = fork();
  if (child == 0) {
    _exit(3);
  }
  getppid();
  socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
  writev(3, out, 2);
  ppoll(polled, 2, NULL, NULL);
  syscall(SYS_pselect6, 5, &set, NULL, NULL, NULL, NULL);
  recvmsg(4, &message, 0);  // NOLINT(bugprone-unused-return-value): the test reads the result
  epoll_ctl(epoll_create1(0), EPOLL_CTL_ADD, 3, &event);
  epoll_pwait(5, &event, 1, 0, NULL);
  syscall(SYS_newfstatat, AT_FDCWD, "/dev/null", &status, 0);
  syscall(SYS_newfstatat, AT_FDCWD, "/nowhere", &status, 0);
  setrlimit(RLIMIT_CORE, &limit);
  syscall(SYS_nanosleep, &nap, NULL);
  set = 1UL << (SIGINT - 1);
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &set, NULL, sizeof set);
  wait4(-1, &ending, 0, NULL);
  getppid();
}
