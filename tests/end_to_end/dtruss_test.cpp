// What takes the place of strace: dtruss, `--` and --for.
#include <fmt/core.h>

#include <regex>

#include "tests/support/back_ends.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

// The last column of dtruss's table.
constexpr std::string_view only_calls = R"(sed -En 's/^ *([^ ]+ +){5}([a-z_0-9]+\(.*)/\2/p' calls)";

std::string calls_of(const Stage& stage, std::string_view words) {
  const Outcome outcome = stage.run(
      fmt::format("rm -f calls; dtq -s dtruss -o calls {} >/dev/null; {}", words, only_calls));
  return std::regex_replace(outcome.out, std::regex(R"(NULL\) = [0-9]{2,})"), "NULL) = PID");
}

// strace 6.1 prints the very same.
constexpr std::string_view structures = R"(socketpair(AF_UNIX, SOCK_STREAM, 0, [3, 4]) = 0
writev(3, [{iov_base="ab", iov_len=2}, {iov_base="cde", iov_len=3}], 2) = 5
ppoll([{fd=3, events=POLLIN}, {fd=4, events=POLLIN}], 2, NULL, NULL, 8) = 1 ([{fd=4, revents=POLLIN}])
pselect6(5, [4], NULL, NULL, NULL, NULL) = 1 (in [4])
recvmsg(4, {msg_name=NULL, msg_namelen=0, msg_iov=[{iov_base="abc", iov_len=3}, {iov_base="de", iov_len=9}], msg_iovlen=2, msg_controllen=0, msg_flags=0}, 0) = 5
epoll_create1(0) = 5
epoll_ctl(5, EPOLL_CTL_ADD, 3, {events=EPOLLOUT, data={u32=7, u64=7}}) = 0
epoll_pwait(5, [{events=EPOLLOUT, data={u32=7, u64=7}}], 1, 0, NULL, 8) = 1
newfstatat(AT_FDCWD, "/dev/null", {st_mode=S_IFCHR|0666, st_rdev=makedev(0x1, 0x3), ...}, 0) = 0
)";
constexpr std::string_view more_structures =
    R"(prlimit64(0, RLIMIT_CORE, {rlim_cur=0, rlim_max=0}, NULL) = 0
nanosleep({tv_sec=0, tv_nsec=1000}, NULL) = 0
rt_sigprocmask(SIG_BLOCK, [INT], NULL, 8) = 0
wait4(-1, [{WIFEXITED(s) && WEXITSTATUS(s) == 3}], 0, NULL) = PID
)";

void for_each_way(const std::function<void(const std::string& flags)>& test) {
  SUBCASE("BPF") {
    SKIP_IF(bpf_obstacle());
    test("-x backend=bpf ");
  }
  SUBCASE("ptrace") {
    SKIP_IF(ptrace_obstacle());
    test("-x backend=ptrace ");
  }
}

TEST_CASE("live: dtruss decodes the structures that calls take and fill in") {
  const Stage stage({"structures"});
  for_each_way([&](const std::string& flags) {
    const std::string calls =
        calls_of(stage, flags + "'call=!exit_group,set_robust_list' -- ./structures");
    CHECK_MESSAGE(contains(calls, structures), calls);
    CHECK_MESSAGE(contains(calls, more_structures), calls);
    CHECK(contains(calls, "newfstatat(AT_FDCWD, \"/nowhere\", 0x"));
  });
}

TEST_CASE("live: dtruss filters by call, class, path and failure") {
  const Stage stage;
  stage.write("note", "some text\n");
  for_each_way([&](const std::string& flags) {
    const auto calls = [&](const std::string& filters) {
      return calls_of(stage, flags + filters + " -- sh -c 'read line <note; exec 2>&- <missing'");
    };
    CHECK(calls("call=exit_group") == "exit_group(2) = ?\n");
    // The descriptor depends on those that the test has inherited.
    const std::string opens = calls("call=%file path=note");
    CHECK(opens.substr(0, opens.rfind('=')) == "openat(AT_FDCWD, \"note\", O_RDONLY) ");
    CHECK(calls("call=read path=note").starts_with("read(0, \"s\", 1) = 1\n"));
    CHECK(calls("call='open*,%network' failed=1 path=missing") ==
          "openat(AT_FDCWD, \"missing\", O_RDONLY) = -1 ENOENT (No such file or directory)\n");
  });
  CHECK(contains(run("dtq -s dtruss call=opnat -- true").err,
                 "did you mean `syscall::openat:return`?"));
}

TEST_CASE("live: --for ends the run in good order, and dtruss shows the call that waits") {
  const Stage stage;
  for_each_way([&](const std::string& flags) {
    CHECK(calls_of(stage, flags + "call=clock_nanosleep --for 1s -- sleep 100")
              .ends_with(") <unfinished>\n"));
  });
  CHECK(run(R"(dtq --for 50ms -qn 'tick-20ms { n++; } END { printf("%d", n); }')").out == "2\n");
}

TEST_CASE("live: the words after -- are the command's own, unless the script lacks one") {
  SKIP_IF(ptrace_obstacle());
  const auto out = [](std::string_view words) { return run(fmt::format("dtq -qn {}", words)).out; };
  CHECK(out(R"('proc:::exit {}' -- printf '%s|' 'a b' "it's" '' '$HOME' -q)") ==
        "a b|it's||$HOME|-q|\n");
  CHECK(out(R"('BEGIN { printf("%d %s", $1, $$2); exit(0); }' -- -5 true)") == "-5 true\n");
  CHECK(out(R"('BEGIN { printf("%s", $$1); exit(0); }' -- true)") == "true\n");
}

TEST_CASE("live: top counts a thread that never leaves its CPU") {
  SKIP_IF(perf_obstacle());
  const Stage stage;
  const Process spinner("echo $$ >pid; while :; do :; done", stage.path());
  for_each_way([&](const std::string& flags) {
    const Outcome outcome = stage.run(fmt::format(
        "until test -s pid; do sleep 0.01; done; dtq {} -s top interval=400ms --for 900ms "
        "-p $(cat pid) --format csv | awk -F, 'NR == 3 {{ print ($4 + $5 > 90 && $4 + $5 < 101) "
        "}}'",
        flags));
    CHECK_MESSAGE(outcome.out == "1\n", outcome.err);
  });
}

}  // namespace
}  // namespace dtq::test
