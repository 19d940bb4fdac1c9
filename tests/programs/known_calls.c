// Makes the calls that tests/end_to_end/same_answer_test.cpp looks for in every kind of trace.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): the C library's own switch
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void on_signal(int signal) {
  (void)signal;
}

static void* work(void* unused) {
  prctl(PR_SET_NAME, "worker");
  for (int i = 0; i < 3; i++) {
    fsync(-7);
  }
  return unused;
}

int main(int argc, char** argv) {
  if (argc == 2) {
    fsync(3);
    return 3;
  }
  close(3);
  if (openat(AT_FDCWD, "absent file", O_RDONLY | O_DIRECTORY) >= 0) {
    return 1;
  }
  const int file = openat(AT_FDCWD, "made \"here\"", O_RDWR | O_CREAT, 0600);
  if (access("absent too", R_OK | W_OK) == 0 || link("absent too", "other name") == 0) {
    return 1;
  }
  lseek(file, 0x123456789a, SEEK_SET);
  lseek(file, -0x100000000, SEEK_CUR);
  lseek(file, -1, SEEK_SET);
  syscall(SYS_kill, -0x7ffffff0, 0);

  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);

  signal(SIGUSR1, on_signal);
  kill(getpid(), SIGUSR1);

  if (fork() == 0) {
    execl("./known_calls", argv[0], "again", NULL);
  }
  wait(NULL);
  return 0;
}
