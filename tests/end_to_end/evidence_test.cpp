// A check passes only if the trace shows that it should: 3 is a failure, and 4 a doubt.
#include <fmt/core.h>

#include "tests/support/back_ends.h"
#include "tests/support/files.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

// The log of a whole run, which begins in /work and makes these calls.
std::string log_of(std::string_view calls) {
  return fmt::format(R"(7 execve("/bin/app", ["app"], 0x7ffc0 /* 0 vars */) = 0
7 brk(NULL) = 0x5000
7 getcwd("/work", 99) = 6
7 close(9) = -1 EBADF (Bad file descriptor)
{}
7 exit_group(0) = ?
7 +++ exited with 0 +++
)",
                     calls);
}

void check_status(int status, std::string_view check, const std::string& log) {
  const Stage stage;
  stage.write("log", log);
  // A recording keeps what its source had to say.
  for (const char* trace : {"-r log", "-r - < <(dtq record -r log -o - 2>/dev/null)"}) {
    const Outcome outcome = stage.run(fmt::format("dtq check -s {} {}", check, trace));
    INFO(log, trace, "\n", outcome.out, outcome.err);
    CHECK(outcome.status == status);
  }
}

TEST_CASE("evidence: a path is followed to the file that changes") {
  const auto check = [](int status, std::string_view calls) {
    check_status(status, "no_writes_outside folders=/work/in", log_of(calls));
  };
  const std::string held = "7 openat(AT_FDCWD, \"/etc/held\", O_RDONLY) = 3\n7 ";
  check(0, R"(7 creat("in/a", 0644) = 3)");
  check(3, held + R"(chmod("/proc/self/fd/3", 0777) = 0)");
  check(3, held + R"(truncate("/proc/7/fd/3", 0) = 0)");
  check(3, held + R"(openat(AT_FDCWD, "/dev/fd/3", O_WRONLY) = 4)");
  check(3, held + "ioctl(3, FS_IOC_SETFLAGS, [FS_APPEND_FL]) = 0");
  check(0, held + "ioctl(3, FS_IOC_GETFLAGS, [0]) = 0");

  const std::string link = "7 symlink(\"../out\", \"in/link\") = 0\n7 ";
  check(3, link + R"(creat("in/link/a", 0644) = 3)");
  check(3, link + "rename(\"in/link\", \"in/moved\") = 0\n7 chmod(\"in/moved\", 0) = 0");
  check(0, link + "unlink(\"in/link\") = 0\n7 creat(\"in/link\", 0644) = 3");
}

TEST_CASE("evidence: a link that was there before the run is followed") {
  const Stage stage;
  REQUIRE(stage.run("mkdir -m 777 in out && ln -s ../out in/link").status == 0);
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    const std::string script = read_file(source_path("scripts/no_writes_outside.d"));
    CHECK(back_end.trace(script, "touch in/a", "folders=in").status == 0);
    CHECK(contains(back_end.trace(script, "touch in/link/a", "folders=in").err, "/out/a with"));
    // By the time that the write is judged, its name is a link.
    CHECK(back_end.trace(script, "sh -c ': > in/b; ln -sf ../out/b in/b'", "folders=in").status ==
          0);
    std::filesystem::remove(stage.path() / "in/b");
  });
}

TEST_CASE("evidence: what goes through io_uring cannot be judged") {
  const std::string log = log_of(R"(7 io_uring_setup(8, 0x7ffc0) = 3
7 io_uring_enter(3, 1, 1, IORING_ENTER_GETEVENTS, NULL, 8) = 1
7 close(3) = 0)");
  for (const char* check : {"no_network", "no_writes_outside", "no_fd_leaks"}) {
    check_status(4, check, log);
    check_status(0, check, log_of("7 getpid() = 7"));
  }
}

TEST_CASE("evidence: a child that shares its parent's directory leaves paths in doubt") {
  check_status(4, "no_writes_outside",
               log_of(R"(7 clone(child_stack=NULL, flags=CLONE_FS|SIGCHLD) = 8
8 chdir("/etc") = 0
8 exit_group(0) = ?
8 +++ exited with 0 +++
7 creat("a", 0644) = 3)"));
}

TEST_CASE("evidence: an IPv4 socket takes AF_UNSPEC for its own family") {
  const std::string socket = "7 socket(AF_INET, SOCK_DGRAM, IPPROTO_IP) = 3\n7 ";
  const std::string name = R"({sa_family=AF_UNSPEC, sa_data="\0005\10\10\10\10\0\0\0\0\0\0\0\0"})";
  check_status(3, "no_network", log_of(socket + "sendto(3, \"\", 0, 0, " + name + ", 16) = 0"));
  // This one undoes a connection.
  check_status(0, "no_network", log_of(socket + "connect(3, " + name + ", 16) = 0"));
}

TEST_CASE("evidence: a descriptor may come in a message") {
  const std::string received =
      R"(7 recvmsg(0, {msg_name=NULL, msg_namelen=0, msg_iov=[{iov_base="x", iov_len=1}], )"
      "msg_iovlen=1, msg_control=[{cmsg_len=20, cmsg_level=SOL_SOCKET, cmsg_type=SCM_RIGHTS, "
      "cmsg_data=[5]}], msg_controllen=24, msg_flags=0}, 0) = 1";
  check_status(3, "no_fd_leaks", log_of(received));
  check_status(0, "no_fd_leaks", log_of(received + "\n7 close(5) = 0"));
  check_status(3, "no_writes_outside", log_of(received + "\n7 fchmod(5, 0777) = 0"));
  check_status(4, "no_network", log_of(received));
}

TEST_CASE("evidence: a log that strace filtered proves nothing") {
  SKIP_IF(obstacle_unless("strace -o /dev/null true"));
  const Stage stage;
  for (const std::string_view calls :
       {"all", "%file", "%process", "%memory", "%desc", "%file,%process", "execve,exit_group"}) {
    for (const char* quiet : {"", "-qq"}) {
      const Outcome outcome = stage.run(fmt::format(
          "strace -f {} -e trace={} -o log true && dtq check -s no_network -r log", quiet, calls));
      INFO(calls, quiet, outcome.err);
      CHECK(outcome.status == (calls == "all" ? 0 : 4));
    }
  }
}

TEST_CASE("evidence: a log that maps libraries without opening them was filtered") {
  SKIP_IF(obstacle_unless("strace -o /dev/null true"));
  CHECK(Stage()
            .run("strace -f -e 'trace=!%file' -o log true && dtq check -s no_fd_leaks -r log")
            .status == 4);
}

TEST_CASE("evidence: a log in which fork gives the ids of another namespace proves nothing") {
  const std::string log = log_of(R"(7 unshare(CLONE_NEWPID) = 0
7 fork() = 8
8 fork() = 2
9 chdir("/etc") = 0
9 exit_group(0) = ?
9 +++ exited with 0 +++
8 exit_group(0) = ?
8 +++ exited with 0 +++)");
  check_status(4, "no_writes_outside", log);
}

TEST_CASE("evidence: a baseline is compared only with a run that was traced alike") {
  SKIP_IF(bpf_obstacle());
  SKIP_IF(ptrace_obstacle());
  const Stage stage;
  const auto check = [&](std::string_view flags) {
    return stage.run(fmt::format(
        "dtq check -n 'syscall::execve:entry {{ @ = count(); }}' -c true --baseline file {}",
        flags));
  };
  REQUIRE(check("-x backend=bpf --update-baseline").status == 0);
  CHECK(check("-x backend=bpf").status == 0);
  CHECK(check("-x backend=ptrace").status == 4);
  CHECK(check("-x backend=ptrace --allow other-source").status == 0);
}

TEST_CASE("evidence: a recording of the first release keeps its gap") {
  const Outcome outcome = run("dtq check -s no_network -r " + trace_path("version1_filtered.dtq"));
  CHECK(outcome.status == 4);
  CHECK(contains(outcome.err, "the log has an exit but no exit_group"));
}

}  // namespace
}  // namespace dtq::test
