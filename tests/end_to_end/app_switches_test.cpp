// <dtq/probe.h> in a process that is already running: `dtq -p` and `dtq probes`.
#include <fmt/core.h>
#include <sys/shm.h>

#include <csignal>
#include <sstream>
#include <thread>

#include "runtime/trace/live/app/shared_area.h"
#include "tests/support/back_ends.h"
#include "tests/support/shop.h"

namespace dtq::test {
namespace {

using doctest::Contains;

constexpr std::string_view print_orders = R"(
    BEGIN { printf("attached\n"); }
    app:shop::order { printf("%d %s\n", args->id, args->item); })";

// See `serve` in tests/programs/shop.c.
struct Server {
  explicit Server(std::string_view variables = "")
      : process(shop.unprivileged(fmt::format("echo $$ >pid; {} exec ./shop serve", variables))) {
    process.wait_for_output("ready");
    pid = std::stoi(read_file(shop.path() / "pid"));
  }

  // Returns once the server says that it has evaluated that many arguments, and throws if it never
  // does.
  void act(std::string_view action, int evaluations) {
    process.write(fmt::format("{}\n", action));
    process.wait_for_output(fmt::format("turn {}: {}.", ++turn, evaluations));
  }

  Outcome probes(std::string_view flags) const {
    return shop.run_unprivileged(fmt::format("dtq probes -p {} {}", pid, flags));
  }

  std::string reader(std::string_view script = print_orders) const {
    return shop.unprivileged(fmt::format("exec dtq -p {} -qn {}", pid, shell_quoted(script)));
  }

  Shop shop;
  Process process;
  std::int32_t pid = 0;
  int turn = 0;
};

std::string probes_that_are_on(const Outcome& outcome) {
  std::string names;
  std::istringstream lines(outcome.out);
  for (std::string line; std::getline(lines, line);) {
    names += line.find("  on ") != std::string::npos ? line.substr(0, line.find(' ') + 1) : "";
  }
  return names;
}

TEST_CASE("app switches: -p switches probes on, and off again") {
  Server server;
  server.act("close_all 0", 0);
  server.act("orders 2", 0);
  const auto test = [&](const std::string& command) {
    Process dtq(command);
    dtq.wait_for_output("attached\n");
    server.act("orders 2", 2);
    server.act("spawn 0", 0);
    dtq.wait_for_output("1 jam\n2 rye\n1 jam\n2 rye\n");
    dtq.signal(SIGINT);
    const Outcome outcome = dtq.wait();
    CHECK(outcome.out == "attached\n1 jam\n2 rye\n1 jam\n2 rye\n\n");
    CHECK(outcome.err == "");
    server.act("orders 2", 0);
  };
  SUBCASE("with no back end") {
    test(server.reader());
  }
  for_each_back_end(server.shop, [&](const BackEnd& back_end) {
    SKIP_IF(back_end.is_unprivileged() ? attach_obstacle() : std::nullopt);
    test(back_end.command(print_orders, fmt::format("-p {}", server.pid)));
  });
}

TEST_CASE("app switches: under -p too, events outlive the program, and its memory does not") {
  Server server;
  const std::vector<int> segments = live::app::segments_of(server.pid).value();
  REQUIRE(segments.size() == 1);
  Process dtq(server.reader());
  dtq.wait_for_output("attached\n");
  dtq.signal(SIGSTOP);
  server.process.write("killed 2\n");
  CHECK(server.process.wait().status == 128 + SIGKILL);
  dtq.signal(SIGCONT);
  CHECK(dtq.wait().out == "attached\n1 jam\n2 rye\n\n");
  shmid_ds facts = {};
  CHECK(shmctl(segments[0], IPC_STAT, &facts) == -1);
}

TEST_CASE("app switches: `dtq probes` lists them, and switches by name and by keyword") {
  Server server;
  const Outcome list = server.probes("");
  CHECK(list.out.starts_with("PROBE              STATE  KEYWORDS    ARGUMENTS\n"));
  CHECK(list.out.c_str() ==
        Contains("\napp:shop::order    off    sales       int64_t id, string item\n"));
  CHECK(list.out.c_str() ==
        Contains("\napp:shop::weighed  off    -           float kilos, double price\n"));

  CHECK(probes_that_are_on(server.probes("--enable sales")) == "app:shop::order app:shop::refund ");
  server.act("refund 1", 1);
  CHECK(probes_that_are_on(server.probes("--disable rare")) == "app:shop::order ");
  server.act("refund 1", 0);
  server.act("orders 1", 1);
  CHECK(probes_that_are_on(server.probes("--disable '*' --enable 'app:shop::w*'")) ==
        "app:shop::weighed ");
  server.act("orders 1", 0);

  const Outcome mistake = server.probes("--enable order --enable salse");
  CHECK(mistake.status == 1);
  CHECK(mistake.err.c_str() == Contains("did you mean `sales`?"));
  CHECK(probes_that_are_on(server.probes("")) == "app:shop::weighed ");
}

TEST_CASE("app switches: events are kept for the next reader, and given only once") {
  Server server;
  CHECK(server.probes("--enable order").err.c_str() == Contains("keeps their events"));
  for (const auto& [count, orders] : {std::pair(2, "1 jam\n2 rye\n"), {1, "1 jam\n"}}) {
    server.act(fmt::format("orders {}", count), count);
    Process dtq(server.reader());
    dtq.wait_for_output(orders);
    dtq.signal(SIGINT);
    const Outcome outcome = dtq.wait();
    CHECK(outcome.out == fmt::format("attached\n{}\n", orders));
    CHECK(outcome.err.c_str() == Contains("events that were kept"));
  }
}

TEST_CASE("app switches: a reader says if one is switched off, and does not share them") {
  Server server;
  Process dtq(server.reader());
  dtq.wait_for_output("attached\n");
  const Outcome second = run(server.reader());
  CHECK(second.status == 1);
  CHECK(second.err.c_str() == Contains("being read by another dtq"));

  server.act("orders 1", 1);
  CHECK(probes_that_are_on(server.probes("--disable order")) == "");
  server.act("orders 3", 0);
  server.process.finish();
  const Outcome outcome = dtq.wait();
  CHECK(outcome.out == "attached\n1 jam\n\n");
  CHECK(outcome.err.c_str() == Contains("`app:shop::order` was switched off during the run"));
}

TEST_CASE("app switches: after a reader is killed, the next takes over") {
  Server server;
  Process first(server.reader());
  first.wait_for_output("attached\n");
  first.signal(SIGKILL);
  first.wait();
  server.act("orders 3", 3);
  Process second(server.reader());
  second.wait_for_output("attached\n");
  server.act("orders 1", 1);
  server.process.finish();
  const Outcome outcome = second.wait();
  CHECK(outcome.out == "attached\n1 jam\n\n");
  CHECK(outcome.err == "");
}

TEST_CASE("app switches: a program whose reader was killed switches them off when it is full") {
  Server server;
  Process dtq(server.reader());
  dtq.wait_for_output("attached\n");
  dtq.signal(SIGKILL);
  dtq.wait();
  std::this_thread::sleep_for(std::chrono::milliseconds(1100));
  server.act("orders 2000000", (probe::usual_blocks * 203) + 1);
}

TEST_CASE("app switches: another user can neither read nor switch them") {
  SKIP_IF(root_obstacle());
  Server server;
  const auto as_other = [&](const std::string& command) {
    return server.shop.run("setpriv --reuid=65533 --regid=65533 --clear-groups " + command);
  };
  for (const char* flags : {"probes", "probes --enable order", "-n app:::"}) {
    const Outcome outcome = as_other(fmt::format("./dtq {} -p {}", flags, server.pid));
    CHECK(outcome.status == 1);
    CHECK(outcome.out == "");
    CHECK(outcome.err.c_str() == Contains("are for its own user, or root"));
  }
  server.act("orders 1", 0);

  // It is the kernel that refuses.
  shmid_ds facts = {};
  REQUIRE(shmctl(live::app::segments_of(server.pid)->at(0), IPC_STAT, &facts) == 0);
  CHECK((facts.shm_perm.mode & 0777) == 0600);
  CHECK(facts.shm_perm.uid == 65534);
}

TEST_CASE(
    "app switches: root reads a descendant that is another user's, and says that it was late") {
  SKIP_IF(root_obstacle());
  const Shop shop;
  Process dtq(fmt::format("exec dtq -qn {} -c {}", shell_quoted(print_orders),
                          shell_quoted("setpriv --reuid=65534 --regid=65534 --clear-groups sh -c "
                                       "'echo $$ >pid; exec ./shop serve'")),
              shop.path());
  dtq.wait_for_output("ready");
  shop.run("until dtq probes -p $(cat pid) | grep -q '  on '; do sleep 0.05; done");
  dtq.write("orders 1\n");
  dtq.wait_for_output("1 jam\n");
  CHECK(dtq.finish().err.c_str() == Contains("switched on only after it had started"));
}

TEST_CASE("app switches: a program that has opted out is told from one with no probes") {
  const Server server("DTQ_PROBES=off");
  CHECK(server.probes("").err.c_str() == Contains("DTQ_PROBES=off"));
  CHECK(run(server.reader("app::: {} BEGIN { exit(0); }")).err.c_str() ==
        Contains("DTQ_PROBES=off"));
  CHECK(run("dtq probes -p $$; true").err.c_str() == Contains("has no probes of <dtq/probe.h>"));
}

TEST_CASE("app switches: a program takes no invitation from another user") {
  SKIP_IF(root_obstacle());
  const Shop shop;
  Process dtq(
      shop.unprivileged("exec dtq -qn 'app:shop::order { trace(1); }' -c "
                        "\"sh -c 'echo \\$DTQ_PROBES >id; exec ./shop serve'\""));
  dtq.wait_for_output("ready");
  CHECK(shop.run("DTQ_PROBES=$(cat id) ./shop evaluations 3").out == "0 evaluated\n");
  CHECK(shop.run_unprivileged("DTQ_PROBES=$(cat id) ./shop evaluations 3").out == "3 evaluated\n");
  CHECK(dtq.finish().out.ends_with("\n111\n"));
}

}  // namespace
}  // namespace dtq::test
