// Probes in all the processes of a target: children, several roots, and control groups.
#include <fmt/core.h>

#include <csignal>

#include "tests/support/back_ends.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

constexpr std::string_view count_work = R"(
    BEGIN { printf("ready\n"); }
    pid*:brood:work:entry { @entries[arg0] = count(); }
    pid*:brood:work:return { @returns = count(); }
    brood*:::worked { @markers = count(); }
    END { printa("%d:%@d ", @entries); printa("%@d ", @returns); printa("%@d", @markers); })";

constexpr std::string_view one_round = "ready\n0:1 2:3 1:6 10 10";

// A control group below that of the tests.
struct Group {
  Group() : folder(fmt::format("{}/dtq-test-{}", parent(), getpid())) {
    std::error_code ignored;
    is_made = std::filesystem::create_directories(folder + "/inner", ignored);
  }
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  ~Group() {
    run(fmt::format("for i in 1 2 3 4 5; do rmdir {0}/inner {0} && break; sleep 0.1; done",
                    folder));
  }

  static std::string parent() {
    return run(R"sh(printf %s "$(awk '$3 == "cgroup2" { print $2; exit }' /proc/mounts)" \
                              "$(sed -n 's/^0:://p' /proc/self/cgroup)")sh")
        .out;
  }
  static std::optional<std::string> obstacle() {
    return obstacle_unless(fmt::format("test -w {}/cgroup.procs", parent()));
  }

  std::string folder;
  bool is_made = false;
};

TEST_CASE("bpf: a glob of processes has every child from its first instruction") {
  const Stage stage({"brood"});
  for_each_bpf_back_end(stage, [&](const BackEnd& back_end) {
    const Outcome started = back_end.trace(count_work, "sh -c './brood 1; true'");
    CHECK(started.out == one_round);
    CHECK_MESSAGE(!contains(started.err, "warning"), started.err);
  });
}

TEST_CASE("bpf: a glob of processes follows the children of a running one") {
  const Stage stage({"brood"});
  for_each_bpf_back_end(stage, [&](const BackEnd& back_end) {
    Process program(
        "rm -f gate; mkfifo gate; ./brood 1 gate & echo $! >pid; exec 3>gate; "
        "echo up; read line; echo >&3; wait $!",
        stage.path());
    program.wait_for_output("up");
    Process tracer(back_end.command(count_work, "-p $(cat pid)"));
    tracer.wait_for_output("ready");
    CHECK(program.finish().status == 0);
    CHECK(tracer.wait().out == fmt::format("{}\n", one_round));
  });
}

TEST_CASE("bpf: children run on unharmed when dtq is killed among them") {
  SKIP_IF(bpf_obstacle());
  const Stage stage({"brood"});
  const BackEnd back_end(BackEnd::Kind::bpf, stage);
  Process program(
      "rm -f gate; mkfifo gate; ./brood 40 gate & echo $! >pid; exec 3>gate; "
      "echo up; read line; echo >&3; wait $!",
      stage.path());
  program.wait_for_output("up");
  Process tracer(back_end.command(
      R"(BEGIN { printf("ready\n"); } brood*:::worked /++n == 15/ { printf("busy\n"); })",
      "-p $(cat pid)"));
  tracer.wait_for_output("ready");
  program.write("\n");
  tracer.wait_for_output("busy");
  tracer.signal(SIGKILL);
  CHECK(program.finish().status == 0);
}

TEST_CASE("bpf: a probe of $target that only its children reach says what to write") {
  const Stage stage({"brood"});
  for_each_bpf_back_end(stage, [&](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(
        "pid$target:libc:_exit:entry /0/ {} pid$target:libc:execv:entry {}", "./brood 1");
    CHECK(contains(outcome.err, "for its children too, write `pid*:libc:execv:entry`"));
  });
}

TEST_CASE("live: -p may be repeated") {
  SKIP_IF(attach_obstacle());
  const Stage stage;
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    const auto start = [&](std::string_view name, std::string_view bytes) {
      return stage.unprivileged(fmt::format(
          "echo $$ >{}; echo up; read line; head -c {} /dev/zero >/dev/null", name, bytes));
    };
    Process first(start("first", "100"));
    Process second(start("second", "20"));
    Process stranger(start("stranger", "3"));
    for (Process* process : {&first, &second, &stranger}) {
      process->wait_for_output("up");
    }
    Process tracer(back_end.command(R"(BEGIN { printf("ready\n"); }
        syscall::write:entry /execname == "head"/ { @ = sum(arg2); } END { printa("%@d", @); })",
                                    "-p $(cat first) -p $(cat second)"));
    tracer.wait_for_output("ready");
    for (Process* process : {&stranger, &first, &second}) {
      process->finish();
    }
    CHECK(tracer.wait().out == "ready\n120\n");
  });
}

TEST_CASE("bpf: --cgroup has what is in the group or joins it, and nothing that has left") {
  SKIP_IF(Group::obstacle());
  const Stage stage;
  for_each_bpf_back_end(stage, [&](const BackEnd& back_end) {
    const Group group;
    REQUIRE(group.is_made);
    const auto move_to = [](const std::string& folder) {
      return fmt::format("echo $$ >{}/cgroup.procs; ", folder);
    };
    const auto write = [](int bytes) {
      return fmt::format("head -c {} /dev/zero >/dev/null; ", bytes);
    };
    Process member(move_to(group.folder) + "echo up; read line; " + write(1) +
                   move_to(Group::parent()) + write(20));
    member.wait_for_output("up");
    Process tracer(back_end.command(R"(BEGIN { printf("ready\n"); }
        syscall::write:entry /execname == "head"/ { printf("%d %s\n", arg2, basename(cgroup)); }
        syscall::write:entry /execname == "head" && arg2 == 4000/ { exit(0); })",
                                    "--cgroup " + group.folder));
    tracer.wait_for_output("ready");
    member.finish();
    run(write(300) + move_to(group.folder + "/inner") + write(4000));
    CHECK(tracer.wait().out == fmt::format("ready\n1 dtq-test-{}\n4000 inner\n\n", getpid()));
  });
}

TEST_CASE("bpf: samples are of every -p, and of nothing outside a --cgroup") {
  SKIP_IF(Group::obstacle());
  SKIP_IF(bpf_obstacle());
  const Stage stage;
  const Group group;
  const auto spinner = [&](std::string_view name, std::string_view first) {
    return fmt::format(
        "cp /bin/sh {0}; echo $$ >{0}.pid; {1}; exec ./{0} -c 'echo up; while :; do :; done'", name,
        first);
  };
  Process member(spinner("member", "echo $$ >" + group.folder + "/cgroup.procs"), stage.path());
  Process stranger(spinner("stranger", "true"), stage.path());
  member.wait_for_output("up");
  stranger.wait_for_output("up");
  const auto sampled = [&](const std::string& target) {
    // Even the first sample has its thread's name.
    return run(BackEnd(BackEnd::Kind::bpf, stage)
                   .command(R"(profile-997 { @[execname] = max(1); } END { printa("%s ", @); })",
                            "--for 500ms " + target))
        .out;
  };
  CHECK(sampled("--cgroup " + group.folder) == "member \n");
  CHECK(sampled("-p $(cat member.pid) -p $(cat stranger.pid)") == "member stranger \n");
}

TEST_CASE("live: `cgroup` is the path that /proc gives") {
  const Stage stage;
  const std::string path = run("sed -n 's/^0:://p' /proc/self/cgroup").out;
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    CHECK(back_end.trace(R"(syscall::exit_group:entry { printf("%s\n", cgroup); })", "true").out ==
          (path.empty() ? "/\n" : path));
  });
}

}  // namespace
}  // namespace dtq::test
