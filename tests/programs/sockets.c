// Connects to sockets of its own, over the loopback interface and by name, and prints what a trace
// should show: a line for each call, with its address and its result.
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static void check(int is_done) {
  if (!is_done) {
    perror("sockets");
    exit(1);
  }
}

static int port_of(int fd) {
  struct sockaddr_in address = {0};
  socklen_t size = sizeof address;
  check(getsockname(fd, (struct sockaddr*)&address, &size) == 0);
  return ntohs(address.sin_port);
}

// The server's port refuses a connection until it listens.
static void connect_over_loopback(void) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  check(bind(server, (struct sockaddr*)&address, sizeof address) == 0);
  puts("bind 127.0.0.1:0 ok");
  address.sin_port = htons(port_of(server));

  const int early = socket(AF_INET, SOCK_STREAM, 0);
  check(connect(early, (struct sockaddr*)&address, sizeof address) != 0 && errno == ECONNREFUSED);
  printf("connect 127.0.0.1:%d ECONNREFUSED\n", port_of(server));

  const int client = socket(AF_INET, SOCK_STREAM, 0);
  check(listen(server, 1) == 0 && connect(client, (struct sockaddr*)&address, sizeof address) == 0);
  printf("connect 127.0.0.1:%d ok\n", port_of(server));

  struct sockaddr_storage peer;
  socklen_t size = sizeof peer;
  check(accept(server, (struct sockaddr*)&peer, &size) >= 0);
  printf("accept 127.0.0.1:%d ok\n", port_of(client));
}

static void connect_by_name(void) {
  const struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "door"};
  const int server = socket(AF_UNIX, SOCK_STREAM, 0);
  const int client = socket(AF_UNIX, SOCK_STREAM, 0);
  check(bind(server, (const struct sockaddr*)&address, sizeof address) == 0 &&
        listen(server, 1) == 0 &&
        connect(client, (const struct sockaddr*)&address, sizeof address) == 0);
  // The kernel writes only the family, so the rest must not be taken for the peer's name.
  struct sockaddr_un peer = {.sun_path = "stale"};
  socklen_t size = sizeof peer;
  check(accept(server, (struct sockaddr*)&peer, &size) >= 0 && unlink("door") == 0);
  puts("bind door ok\nconnect door ok\naccept <unnamed> ok");
}

int main(void) {
  connect_over_loopback();
  connect_by_name();
  return 0;
}
