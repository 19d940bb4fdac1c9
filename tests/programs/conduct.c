// Does what the bundled checks look for, in the roundabout ways that programs have.
//
//   conduct well     does much that only looks wrong
//   conduct badly    does the wrong things
//
// It runs in a folder that has the folders "in" and "inner", and may change only the first. Its
// sockets talk only to each other, over loopback.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): the C library's own switch
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/netlink.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define MUST(call) must((call), #call)

enum { creating = O_WRONLY | O_CREAT, many = 40 };

static int must(long result, const char* call) {
  if (result < 0) {
    perror(call);
    exit(2);
  }
  return (int)result;
}

static void touch(int folder, const char* path) {
  close(MUST(openat(folder, path, creating, 0644)));
}

static void write_in_pieces(const char* path, int pieces) {
  struct iovec parts[many];
  for (int i = 0; i < pieces; ++i) {
    parts[i] = (struct iovec){"x", 1};
  }
  const int file = MUST(open(path, creating, 0644));
  const int copy = MUST(dup(file));
  for (int i = 0; i < many / 2; ++i) {
    MUST(writev(file, parts, pieces));
    MUST(writev(copy, parts, pieces));
  }
  close(copy);
  close(file);
}

static void change_inside(void) {
  const int inner = MUST(open("inner", O_RDONLY));
  touch(inner, "../in/a");
  MUST(mkdir("in/sub", 0755));
  MUST(chdir("in/sub"));
  touch(AT_FDCWD, "../b");
  MUST(rename("../b", "c"));
  MUST(fchdir(inner));
  MUST(unlink("../in/sub/c"));
  MUST(chdir(".."));
  touch(AT_FDCWD, "/dev/null");
  // These fail.
  mkdir("inner", 0755);
  unlink("inner/absent");
  close(inner);
}

static void change_outside(void) {
  const int in = MUST(open("in", O_RDONLY));
  touch(AT_FDCWD, "inner/prefix");
  touch(in, "../inner/by_dots");
  touch(in, "moved");
  MUST(renameat(in, "moved", AT_FDCWD, "inner/moved"));
  MUST(renameat(AT_FDCWD, "inner/prefix", AT_FDCWD, "in/taken"));
  const int file = MUST(open("inner/moved", O_RDONLY));
  const int copy = MUST(dup(file));
  MUST(fchmod(copy, 0600));
  MUST(chdir("inner"));
  if (MUST(fork()) == 0) {
    MUST(syscall(SYS_mkdirat, AT_FDCWD, "by_child", 0755));
    _exit(0);
  }
  wait(NULL);
  MUST(chdir(".."));
  close(copy);
  close(file);
  close(in);
}

static void use_local_sockets(void) {
  const struct sockaddr_un address = {AF_UNIX, "in/1.2.3.4:5"};
  const int server = MUST(socket(AF_UNIX, SOCK_DGRAM, 0));
  const int client = MUST(socket(AF_UNIX, SOCK_DGRAM, 0));
  MUST(bind(server, (const struct sockaddr*)&address, sizeof address));
  MUST(sendto(client, "x", 1, 0, (const struct sockaddr*)&address, sizeof address));
  MUST(connect(client, (const struct sockaddr*)&address, sizeof address));
  close(client);
  close(server);
  close(socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE));
  close(MUST(socket(AF_INET, SOCK_STREAM, 0)));
}

static void send_datagrams(void) {
  struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {0}};
  socklen_t size = sizeof address;
  const int server = MUST(socket(AF_INET, SOCK_DGRAM, 0));
  const int client = MUST(socket(AF_INET, SOCK_DGRAM, 0));
  MUST(bind(server, (struct sockaddr*)&address, size));
  MUST(getsockname(server, (struct sockaddr*)&address, &size));
  MUST(sendto(client, "x", 1, 0, (struct sockaddr*)&address, size));
  struct iovec part = {"x", 1};
  struct mmsghdr message = {{&address, size, &part, 1, NULL, 0, 0}, 0};
  MUST(sendmsg(client, &message.msg_hdr, 0));
  MUST(sendmmsg(client, &message, 1, 0));
  MUST(connect(client, (struct sockaddr*)&address, size));
  close(client);
  close(server);
}

static void close_in_many_ways(void) {
  int ends[2];
  MUST(pipe(ends));
  if (MUST(fork()) == 0) {
    _exit(0);  // with its parent's descriptors
  }
  wait(NULL);
  if (MUST(fork()) == 0) {
    MUST(open("in", O_RDONLY));
    raise(SIGKILL);
  }
  wait(NULL);
  MUST(dup2(ends[0], ends[1]));
  close(ends[0]);
  close(ends[1]);

  const int counter = MUST(eventfd(0, 0));
  for (int i = 0; i < many; ++i) {
    MUST(eventfd_write(counter, 1));
  }
  MUST(fcntl(counter, F_SETFD, FD_CLOEXEC));
  MUST(fcntl(counter, F_DUPFD_CLOEXEC, 20));
  MUST(open("in", O_RDONLY | O_CLOEXEC));
}

static void leak(void) {
  int ends[2];
  MUST(pipe(ends));
  if (MUST(fork()) == 0) {
    close(ends[1]);  // which its parent still has
    MUST(open("in/taken", O_RDONLY));
    _exit(0);
  }
  wait(NULL);
  close(ends[0]);

  // A copy loses the mark, and so outlives the exec.
  const int file = MUST(open("in/tiny", O_RDONLY | O_CLOEXEC));
  MUST(dup(file));
}

int main(int argc, char** argv) {
  if (argc < 2) {
    return 0;
  }
  if (strcmp(argv[1], "well") == 0) {
    write_in_pieces("in/gathered", many);
    change_inside();
    use_local_sockets();
    close_in_many_ways();
  } else {
    write_in_pieces("in/tiny", 2);
    change_outside();
    send_datagrams();
    leak();
  }
  MUST(execl(argv[0], argv[0], NULL));
}
