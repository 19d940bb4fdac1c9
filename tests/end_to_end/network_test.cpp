// The tcp provider, the ends of sockets and tcp_life, against what tests/programs/talker.c does.
#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <regex>
#include <sstream>

#include "tests/support/back_ends.h"

namespace dtq::test {
namespace {

// The lines in order, with C, S and R for the client's, the server's and the refusing port.
std::string with_ports_named(const Stage& stage, std::string text) {
  std::ifstream ports(stage.path() / "ports");
  std::string port;
  for (const char* name : {"C", "S", "R"}) {
    REQUIRE(static_cast<bool>(ports >> port));
    if (port != "0") {
      text = std::regex_replace(text, std::regex(fmt::format(":{}\\b", port)),
                                std::string(":") + name);
    }
  }
  std::vector<std::string> lines;
  std::istringstream stream(std::regex_replace(text, std::regex(":[0-9]{4,5}\\b"), ":N"));
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line.empty() ? "" : line + '\n');
  }
  std::ranges::sort(lines);
  return fmt::format("{}", fmt::join(lines, ""));
}

std::optional<std::string> ipv6_obstacle() {
  return obstacle_unless("grep -q ' lo$' /proc/net/if_inet6");
}

constexpr std::string_view ends_script = R"(
    syscall::write:entry, syscall::sendto:entry /fds[arg0].fi_pathname == "<socket>"/ {
      printf("%s %s %s %s %d\n", execname, probefunc, fds[arg0].fi_local, fds[arg0].fi_peer,
          fds[arg0].fi_protocol);
    })";

std::string ends_on(std::string_view host) {
  return fmt::format(
      "client sendto {0}:C {0}:S 6\nclient write {0}:C {0}:S 6\n"
      "worker write {0}:S {0}:C 6\n",
      host);
}

// tcp_life's rows, without their pids and times.
constexpr std::string_view without_times = " --format csv | cut -d, -f2-7,9";
constexpr std::string_view lives =
    "NAME,SIDE,LOCAL,PEER,SENT,RECEIVED,END\n"
    "client,client,127.0.0.1:C,127.0.0.1:S,100,900,closed\n"
    "client,client,127.0.0.1:N,127.0.0.1:R,0,0,ECONNREFUSED\n"
    "client,client,<none>,127.0.0.1:R,0,0,ECONNREFUSED\n"
    "worker,server,127.0.0.1:S,127.0.0.1:C,900,100,closed\n";

constexpr std::string_view connections_script = R"(
    tcp:::connect-request { printf("%s asks %s:%d\n", execname, args[2]->ip_daddr, args[4]->tcp_dport); }
    tcp:::connect-established, tcp:::connect-refused, tcp:::accept-established {
      printf("%s %s v%d %s:%d to :%d\n", execname, probename, args[2]->ip_ver, args[2]->ip_saddr,
          args[4]->tcp_sport, args[3]->tcps_lport);
    })";

std::string connections_on(std::string_view host, int version) {
  return fmt::format(
      "client asks {0}:R\nclient asks {0}:R\nclient asks {0}:S\n"
      "client connect-established v{1} {0}:S to :C\n"
      "client connect-refused v{1} {0}:R to :N\n"
      "client connect-refused v{1} {0}:R to :N\n"
      "talker accept-established v{1} {0}:C to :S\n",
      host, version);
}

// `talker serve`, which is not traced unless a test attaches to it.
struct Server {
  Server(const Stage& stage, int connections)
      : process(stage.unprivileged(fmt::format(
            "./talker serve {} | (read words; echo $words > server; echo up)", connections))) {
    process.wait_for_output("up");
    std::ifstream(stage.path() / "server") >> port >> idle_child;
  }

  Process process;
  int port = 0;
  int idle_child = 0;
};

}  // namespace

TEST_CASE("network: a socket's ends follow connect, accept without an address, dup and fork") {
  const Stage stage({"talker"});
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    const auto ends = [&](std::string_view family) {
      const Outcome outcome = back_end.trace(ends_script, fmt::format("./talker talk {}", family));
      CHECK(outcome.err == "");
      return with_ports_named(stage, outcome.out);
    };
    CHECK(ends("4") == ends_on("127.0.0.1"));
    CHECK(ends("unix") ==
          "client sendto <unnamed> meeting 0\nclient write <unnamed> meeting 0\n"
          "worker write meeting <unnamed> 0\n");
    SKIP_IF(ipv6_obstacle());
    CHECK(ends("6") == ends_on("[::1]"));
  });
}

TEST_CASE("network: the ends are known where a container forbids copying a descriptor") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"talker", "forbid"});
  const auto ends = [&](int family) {
    const std::string command = fmt::format("./forbid pidfd_getfd dtq -qn {} -c './talker talk {}'",
                                            shell_quoted(ends_script), family);
    return with_ports_named(stage, stage.run_unprivileged(command).out);
  };
  CHECK(ends(4) == ends_on("127.0.0.1"));
  SKIP_IF(ipv6_obstacle());
  CHECK(ends(6) == ends_on("[::1]"));
}

TEST_CASE("network: tcp_life gives the same rows live, on a recording and on strace's log") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"talker"});
  const auto check = [&](const std::string& command) {
    const Outcome outcome = stage.run(command + std::string(without_times));
    CHECK_MESSAGE(!std::regex_search(outcome.err, std::regex("error|warning|never")), outcome.err);
    return with_ports_named(stage, outcome.out);
  };
  SUBCASE("BPF") {
    SKIP_IF(bpf_obstacle());
    CHECK(check("dtq -x backend=bpf -s tcp_life -c './talker talk 4'") == lives);
  }
  SUBCASE("ptrace") {
    CHECK(check("dtq -x backend=ptrace -s tcp_life -c './talker talk 4'") == lives);
  }
  SUBCASE("a recording") {
    stage.run_unprivileged("dtq record -o run.dtq -c './talker talk 4'");
    CHECK(check("dtq -s tcp_life -r run.dtq") == lives);
  }
  SUBCASE("strace, which is not told the server's peer or a refused socket's port") {
    SKIP_IF(obstacle_unless("strace -V"));
    stage.run("strace -f -o log ./talker talk 4");
    CHECK(check("dtq -s tcp_life -r log") ==
          "NAME,SIDE,LOCAL,PEER,SENT,RECEIVED,END\n"
          "client,client,127.0.0.1:C,127.0.0.1:S,100,900,closed\n"
          "client,client,<none>,127.0.0.1:R,0,0,ECONNREFUSED\n"
          "client,client,<unknown>,127.0.0.1:R,0,0,ECONNREFUSED\n"
          "worker,server,127.0.0.1:S,<unknown>,900,100,closed\n");
  }
}

TEST_CASE("network: a connection that was made before dtq attached has its ends") {
  SKIP_IF(attach_obstacle());
  const Stage stage({"talker"});
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    const Server server(stage, 1);
    Process client(
        stage.unprivileged(fmt::format("echo $$ > client; exec ./talker call {}", server.port)));
    client.write("first\n");
    client.wait_for_output("first");
    Process tracer(back_end.command(R"(
        BEGIN { printf("ready\n"); }
        syscall::write:entry /arg0 > 2/ { printf("%s\n", fds[arg0].fi_peer); }
        tcp:::send { printf("%s:%d\n", args[3]->tcps_raddr, args[3]->tcps_rport); }
        END { printf("%d\n", recorded("tcp:::send")); })",
                                    "-Z -p $(cat client)"));
    tracer.wait_for_output("ready");
    client.write("second\n");
    client.finish();
    const std::string output = tracer.wait().out;
    const std::string peer = fmt::format("127.0.0.1:{}\n", server.port);
    CHECK(output == "ready\n" + peer + (output.ends_with("\n1\n\n") ? peer + "1\n\n" : "0\n\n"));
  });
}

TEST_CASE("network: tcp probes fire in the socket's owner") {
  const Stage stage({"talker"});
  for_each_bpf_back_end(stage, [&](const BackEnd& back_end) {
    const auto trace = [&](std::string_view script, int family) {
      const Outcome outcome = back_end.trace(script, fmt::format("./talker talk {}", family));
      CHECK(outcome.err == "");
      return with_ports_named(stage, outcome.out);
    };
    CHECK(trace(connections_script, 4) == connections_on("127.0.0.1", 4));
    CHECK(trace(R"(tcp:::state-change /args[3]->tcps_active == 0 && args[3]->tcps_rport != 0/ {
                     printf("%d %s %s\n", ++step, tcp_state_string[args[5]->tcps_state],
                         tcp_state_string[args[3]->tcps_state]);
                   })",
                4)
              .starts_with("1 state-listen state-syn-received\n"
                           "2 state-syn-received state-established\n"
                           "3 state-established state-fin-wait-1\n"));
    SKIP_IF(ipv6_obstacle());
    CHECK(trace(connections_script, 6) == connections_on("::1", 6));
  });
}

TEST_CASE("network: tcp:::send and receive count what processes move, and no peeks") {
  SKIP_IF(obstacle_unless("(echo 6.3; uname -r) | sort -VC"));
  const Stage stage({"talker"});
  for_each_bpf_back_end(stage, [&](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(R"(
        tcp:::send, tcp:::receive { @[execname, probename, args[4]->tcp_dport] = sum(args->length); }
        END { printa("%s %s :%d %@d\n", @); })",
                                           "./talker talk 4");
    CHECK(with_ports_named(stage, outcome.out) ==
          "client receive :C 900\nclient send :S 100\nworker receive :S 100\nworker send :C 900\n");
  });
}

TEST_CASE("network: tcp probes show no connection of a process that is not traced") {
  const Stage stage({"talker"});
  for_each_bpf_back_end(stage, [&](const BackEnd& back_end) {
    const Server server(stage, 1);
    const std::string script = R"(BEGIN { printf("ready\n"); }
        tcp::: /args[3]->tcps_rport != 0/ { @[execname, args[3]->tcps_rport] = count(); }
        END { printa("%s %d\n", @); })";
    // It holds the listener, and may be the last to close it. But its parent takes the connection.
    Process idle(back_end.command(script, fmt::format("-p {}", server.idle_child)));
    idle.wait_for_output("ready");
    // The server's end changes state while the client is on the CPU.
    CHECK(back_end.trace(script, fmt::format("./talker call {}", server.port), "</dev/null").out ==
          fmt::format("ready\ntalker {}\n", server.port));
    CHECK(idle.wait().out == "ready\n\n");
  });
}

TEST_CASE("network: tcp probes fire on perf's recording, and on its text") {
  SKIP_IF(root_obstacle());
  SKIP_IF(obstacle_unless("unshare -m perf stat -e sock:inet_sock_set_state true"));
  const Stage stage({"talker"});
  stage.run(
      "unshare -m perf record -q -N -o perf.data -e sock:inet_sock_set_state,tcp:tcp_receive_reset "
      "./talker talk 4 && unshare -m perf script -i perf.data > text");
  for (const char* trace : {"perf.data", "text"}) {
    CAPTURE(trace);
    const std::string command =
        fmt::format("dtq -r {} -qn {}", trace, shell_quoted(connections_script));
    CHECK(with_ports_named(stage, stage.run(command).out) == connections_on("127.0.0.1", 4));
  }
}

}  // namespace dtq::test
