// Debian's PostgreSQL and nginx, each on a Unix socket in a folder of its own.
#include <fmt/core.h>

#include <csignal>

#include "tests/support/back_ends.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

constexpr std::string_view postgres_path =
    "PATH=$(echo /usr/lib/postgresql/*/bin | tr ' ' :):$PATH";

// It runs until the end of its input, which also comes if the test dies.
struct Server {
  Server(const Stage& stage, std::string_view command, std::string_view test)
      : process(stage.unprivileged(
            fmt::format("{}; {} >log 2>&1 & echo $! >pid; until {}; do sleep 0.05; done; echo up; "
                        "read line; kill -INT $!; wait",
                        postgres_path, command, test))) {
    process.wait_for_output("up");
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() { process.finish(); }

  Process process;
};

TEST_CASE("servers: PostgreSQL's query-start fires for exactly the queries that pgbench sends") {
  SKIP_IF(bpf_obstacle());
  SKIP_IF(obstacle_unless(fmt::format("{}; command -v postgres pgbench", postgres_path)));
  const Stage stage;
  stage.write("query.sql", "select 'counted';\n");
  REQUIRE(
      stage.run_unprivileged(fmt::format("{}; initdb -N -U bench data", postgres_path)).status ==
      0);
  const std::string server = "postgres -D data -k \"$PWD\" -c listen_addresses= -c fsync=off";
  const std::string is_up = "pg_isready -q -h \"$PWD\" -U bench";
  // The second connects anew for each query.
  const std::string bench = R"(pgbench -n -h "$PWD" -U bench -f query.sql -c 4 -t 250 postgres &&
                               pgbench -n -h "$PWD" -U bench -f query.sql -c 2 -t 10 -C postgres)";
  const std::string script = R"(BEGIN { printf("ready\n"); }
      postgresql*:::query-start /strstr(copyinstr(arg0), "counted") != NULL/ {
        @queries = count(); @backends[pid] = count();
      }
      END { printf("%d in %d\n", aggval(@queries), agglen(@backends)); trunc(@queries); trunc(@backends); })";
  const BackEnd back_end(BackEnd::Kind::bpf, stage);
  SUBCASE("-p") {
    const Server postgres(stage, server, is_up);
    Process tracer(back_end.command(script, "-p $(cat pid)"));
    tracer.wait_for_output("ready");
    REQUIRE(stage.run_unprivileged(fmt::format("{}; {}", postgres_path, bench)).status == 0);
    tracer.signal(SIGINT);
    const Outcome outcome = tracer.wait();
    CHECK(outcome.out == "ready\n1020 in 24\n\n");
    CHECK(outcome.err == "");
  }
  SUBCASE("-c") {
    stage.write("run",
                stage.unprivileged(fmt::format(
                    "{}; {} >log 2>&1 & until {}; do sleep 0.05; done; {{ {}; }} >/dev/null; "
                    "kill -INT $!; wait",
                    postgres_path, server, is_up, bench)));
    CHECK(back_end.trace(script, "sh run").out == "ready\n1020 in 24\n");
  }
}

TEST_CASE("servers: a pid* probe sees nginx's workers, also those of a reload") {
  SKIP_IF(bpf_obstacle());
  SKIP_IF(obstacle_unless("test -x /usr/sbin/nginx && command -v python3"));
  const Stage stage;
  stage.write("nginx.conf",
              R"(daemon off; worker_processes 2; pid nginx.pid; error_log stderr notice;
      events {}
      http {
        access_log off;
        client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
        scgi_temp_path t;
        server { listen unix:web; return 200 "hello"; }
      })");
  stage.write("get.py", R"(import socket
for _ in range(25):
    with socket.socket(socket.AF_UNIX) as server:
        server.connect("web")
        server.sendall(b"GET / HTTP/1.0\r\n\r\n")
        assert server.makefile("rb").read().endswith(b"hello")
)");
  const Server nginx(stage, R"(/usr/sbin/nginx -p "$PWD" -c nginx.conf -e stderr)", "test -S web");
  Process tracer(BackEnd(BackEnd::Kind::bpf, stage)
                     .command(R"(BEGIN { printf("ready\n"); }
      pid*:nginx:ngx_http_process_request:entry { @[pid != $target] = count(); }
      END { printa("%d %@d", @); })",
                              "-p $(cat pid)"));
  tracer.wait_for_output("ready");
  REQUIRE(stage
              .run(R"(python3 get.py && kill -HUP $(cat pid) &&
                      until [ $(grep -c 'exited with code' log) = 2 ]; do sleep 0.05; done &&
                      python3 get.py)")
              .status == 0);
  tracer.signal(SIGINT);
  const Outcome outcome = tracer.wait();
  CHECK(outcome.out == "ready\n1 50\n");
  CHECK(outcome.err == "");
}

}  // namespace
}  // namespace dtq::test
