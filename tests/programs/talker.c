// Makes connections whose ends and bytes are known, on the loopback interface only.
//
// talker talk 4|6|unix   A client and a forking server talk once. Over TCP, two connects then fail.
//                        The file `ports` gets the client's, the server's and the refusing one.
// talker serve N         Prints its port and the pid of an idle child that shares its listener, and
//                        echoes on N connections, one after another.
// talker call PORT       Sends each line of its input, and prints the answer.
// talker churn N         Makes N short connections to itself.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): the C library's own switch
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

typedef union {
  struct sockaddr any;
  struct sockaddr_in ipv4;
  struct sockaddr_in6 ipv6;
  struct sockaddr_un local;
} Address;

static char data[4096];

static long must(long result) {
  if (result < 0) {
    perror("talker");
    exit(1);
  }
  return result;
}

static Address loopback(int family, int port) {
  if (family == AF_INET) {
    return (Address){.ipv4 = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}}};
  }
  return family == AF_INET6
             ? (Address){.ipv6 = {AF_INET6, htons(port), 0, IN6ADDR_LOOPBACK_INIT, 0}}
             : (Address){.local = {AF_UNIX, "meeting"}};
}

static int port_of(int socket) {
  Address address = {0};
  socklen_t size = sizeof address;
  must(getsockname(socket, &address.any, &size));
  return address.any.sa_family == AF_UNIX ? 0 : ntohs(address.ipv4.sin_port);
}

static int bound(int family) {
  const int made = (int)must(socket(family, SOCK_STREAM, 0));
  const Address address = loopback(family, 0);
  must(bind(made, &address.any, sizeof address.local));
  return made;
}

static int listening(int family) {
  const int made = bound(family);
  must(listen(made, 16));
  return made;
}

static int calling(int family, int port, int flags) {
  const int made = (int)must(socket(family, SOCK_STREAM | flags, 0));
  const Address address = loopback(family, port);
  // NOLINTNEXTLINE(bugprone-unused-return-value): some are meant to be refused
  connect(made, &address.any, sizeof address.local);
  return made;
}

static void be_client(int family, int port, int refusing_port) {
  prctl(PR_SET_NAME, "client");
  const int first = calling(family, port, 0);
  must(write(first, data, 60));
  const int copy = (int)must(dup(first));
  close(first);
  must(send(copy, data, 40, 0));
  must(recv(copy, data, sizeof data, MSG_WAITALL));
  FILE* ports = fopen("ports", "w");
  fprintf(ports, "%d %d %d\n", port_of(copy), port, refusing_port);
  fclose(ports);
  close(copy);
  if (family != AF_UNIX) {
    close(calling(family, refusing_port, 0));
    struct pollfd hasty = {calling(family, refusing_port, SOCK_NONBLOCK), POLLOUT, 0};
    poll(&hasty, 1, -1);
    socklen_t size = sizeof(int);
    getsockopt(hasty.fd, SOL_SOCKET, SO_ERROR, data, &size);
    close(hasty.fd);
  }
}

static void talk(int family) {
  unlink("meeting");
  const int listener = listening(family);
  const int port = port_of(listener);
  const int refusing_port = family == AF_UNIX ? 0 : port_of(bound(family));
  if (fork() == 0) {
    be_client(family, port, refusing_port);
    exit(0);
  }
  const int connection = (int)must(accept(listener, NULL, NULL));
  int go[2];
  must(pipe(go));
  if (fork() == 0) {
    prctl(PR_SET_NAME, "worker");
    must(read(go[0], data, 1));
    must(recv(connection, data, 10, MSG_PEEK));
    must(recv(connection, data, 100, MSG_WAITALL));
    must(write(connection, data, 900));
    exit(0);
  }
  close(connection);
  must(write(go[1], data, 1));
  while (wait(NULL) > 0) {
  }
  close(listener);
}

static void serve(int count) {
  const int listener = listening(AF_INET);
  const pid_t idle = fork();
  if (idle == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    pause();
  }
  printf("%d %d\n", port_of(listener), idle);
  fflush(stdout);
  for (; count > 0; --count) {
    const int connection = (int)must(accept(listener, NULL, NULL));
    struct pollfd ready = {connection, POLLIN, 0};
    for (long size = 0;
         poll(&ready, 1, -1) > 0 && (size = read(connection, data, sizeof data)) > 0;) {
      must(write(connection, data, size));
    }
    close(connection);
  }
  kill(idle, SIGKILL);
  wait(NULL);
}

static void call(int port) {
  const int connection = calling(AF_INET, port, 0);
  while (fgets(data, sizeof data, stdin) != NULL) {
    must(write(connection, data, strlen(data)));
    must(write(STDOUT_FILENO, data, must(read(connection, data, sizeof data))));
  }
  shutdown(connection, SHUT_WR);
  must(read(connection, data, 1));
}

static void churn(int count) {
  const int listener = listening(AF_INET);
  const int port = port_of(listener);
  // A reset leaves nothing in TIME_WAIT, to slow the next run.
  const struct linger abrupt = {1, 0};
  for (; count > 0; --count) {
    const int client = calling(AF_INET, port, 0);
    const int server = (int)must(accept(listener, NULL, NULL));
    must(write(client, data, 100));
    must(read(server, data, 100));
    setsockopt(client, SOL_SOCKET, SO_LINGER, &abrupt, sizeof abrupt);
    close(client);
    close(server);
  }
}

int main(int count, char** words) {
  if (count != 3) {
    return 2;
  }
  const int number = (int)strtol(words[2], NULL, 10);
  if (strcmp(words[1], "talk") == 0) {
    talk(number == 0 ? AF_UNIX : (number == 4 ? AF_INET : AF_INET6));
  } else if (strcmp(words[1], "serve") == 0) {
    serve(number);
  } else if (strcmp(words[1], "call") == 0) {
    call(number);
  } else {
    churn(number);
  }
  return 0;
}
