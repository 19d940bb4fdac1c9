// One program, traced in every way, gives one answer to each script.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/syscall.h>

#include <array>
#include <span>

#include "runtime/trace/arch/host.h"
#include "tests/support/back_ends.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

// What some traces lack.
enum class Fact : std::uint8_t { none, strings, return_in_child };

constexpr std::optional<Fact> lacked_by_kernel =
    DTQ_ON_ARM64 ? std::optional(Fact::return_in_child) : std::nullopt;
constexpr std::string_view returns_in_parent = "0 2\n";

struct Question {
  std::string_view script;
  std::string_view answer;
  Fact needs = Fact::none;
};

constexpr std::array known_questions = std::to_array<Question>({
    {R"(syscall::lseek:entry { printf("%d %d %d", arg0, arg1, arg2); }
        syscall::lseek:return { printf(" = %d %d\n", arg0, errno); })",
     "3 78187493530 0 = 78187493530 0\n3 -4294967296 1 = 73892526234 0\n3 -1 0 = -1 22\n"},
    {R"(syscall::kill:entry /arg1 == 0/ { printf("%d", arg0); self->asked = 1; }
        syscall::kill:return /self->asked/ { printf(" %d\n", errno == ESRCH); self->asked = 0; })",
     "-2147483632 1\n"},
#if DTQ_ON_ARM64
    // An strace log has x86-64's value for the flag, and the other traces have arm64's.
    {R"(syscall::openat:entry /arg2 & O_DIRECTORY/ { printf("%d %d\n", arg0, arg2 - O_DIRECTORY); })",
     "-100 0\n"},
#else
    {R"(syscall::openat:entry /arg2 & O_DIRECTORY/ { printf("%d %d\n", arg0, arg2); })",
     "-100 65536\n"},
#endif
    {R"(syscall::fsync:entry { self->fd = arg0; }
        syscall::fsync:return { @[execname, self->fd, errno, pid == $target, tid == pid] = count(); }
        END { printa("%s %d %d %d %d: %@d\n", @); })",
     "known_calls 3 0 0 1: 1\nworker -7 9 1 0: 3\n"},
    {R"(syscall::fsync:entry { self->began = timestamp; }
        syscall::fsync:return { @[timestamp >= self->began, self->began > 0] = count(); }
        END { printa("%d %d %@d\n", @); })",
     "1 1 4\n"},
    {R"(proc:::create { printf("create %d\n", args[0]->pr_ppid == $target); }
        proc:::lwp-create { printf("thread %d\n", args[1]->pr_pid == $target); }
        proc:::exec-success /pid != $target/ { printf("exec %s %d\n", execname, ppid == $target); }
        proc:::exit { printf("exit %d %d\n", pid == $target, progenyof($target)); })",
     "thread 1\ncreate 1\nthread 0\nexec known_calls 1\nexit 0 1\nexit 1 1\n"},
    {R"(proc:::signal-send /args[2] == SIGUSR1/ { printf("send %d\n", args[1]->pr_pid == pid); }
        proc:::signal-handle /args[0] == SIGUSR1/ { printf("handle %d\n", pid == $target); }
        syscall::rt_sigreturn: { printf("%s\n", probename); })",
     "send 1\nhandle 1\nentry\nreturn\n"},
    {R"(syscall::fork:return, syscall::clone:return, syscall::clone3:return /errno == 0/ {
          @[arg0 == 0] = count();
        }
        END { printa("%d %@d\n", @); })",
     "0 2\n1 2\n", Fact::return_in_child},
    {R"(syscall::openat:entry { self->path = arg1; }
        syscall::openat:return /index(copyinstr(self->path), " ") > 0/ {
          printf("%s %d\n", copyinstr(self->path), errno);
        })",
     "absent file 2\nmade \"here\" 0\n", Fact::strings},
    {R"(syscall::fsync:entry /arg0 == 3/ {
          printf("%s: %s %d\n", curpsinfo->pr_psargs, fds[3].fi_name, fds[3].fi_offset);
        })",
     "./known_calls again: made \"here\" 73892526234\n", Fact::strings},
    {R"(syscall:::return /errno == ENOENT && index(args->path, " ") > 0/ {
          printf("%s %d %s\n", probefunc, args->dirfd, args->path);
        })",
     DTQ_ON_ARM64 ? "openat -100 absent file\nfaccessat -100 absent too\nlinkat -100 absent too\n"
                  : "openat -100 absent file\naccess -100 absent too\nlink -100 absent too\n",
     Fact::strings},
    {R"(syscall::link*: { printf("%s %s\n", probename, args->newpath); })",
     "entry other name\nreturn other name\n", Fact::strings},
    {R"(syscall:::return /args->fd < -1/ { @[probefunc, args->fd] = count(); }
        syscall:::entry /args->pid < -1 || args->sig == SIGUSR1/ { @[probefunc, args->pid < 0] = count(); }
        END { printa("%s %d: %@d\n", @); })",
     "kill 0: 1\nkill 1: 1\nfsync -7: 3\n"},
    {R"(syscall::kill:entry, syscall::kill:return /args->sig == 0/ { printf("%s\n", format_call()); })",
     "kill(-2147483632, 0)\nkill(-2147483632, 0) = -1 ESRCH (No such process)\n"},
    {R"(syscall::lseek:return { printf("%s\n", format_call()); })",
     "lseek(3, 78187493530, SEEK_SET) = 78187493530\nlseek(3, -4294967296, SEEK_CUR) = "
     "73892526234\nlseek(3, -1, SEEK_SET) = -1 EINVAL (Invalid argument)\n"},
    {R"(syscall:::return /index(args->path, " ") > 0/ { printf("%s\n", format_call()); })",
     R"(openat(AT_FDCWD, "absent file", O_RDONLY|O_DIRECTORY) = -1 ENOENT (No such file or directory)
openat(AT_FDCWD, "made \"here\"", O_RDWR|O_CREAT, 0600) = 3
)"
#if DTQ_ON_ARM64
     R"(faccessat(AT_FDCWD, "absent too", R_OK|W_OK) = -1 ENOENT (No such file or directory)
linkat(AT_FDCWD, "absent too", AT_FDCWD, "other name", 0) = -1 ENOENT (No such file or directory)
)",
#else
     R"(access("absent too", R_OK|W_OK) = -1 ENOENT (No such file or directory)
link("absent too", "other name") = -1 ENOENT (No such file or directory)
)",
#endif
     Fact::strings},
});

constexpr std::array narrow_questions = std::to_array<Question>({
    {R"(syscall:::return { printf("%s %d\n", probefunc, args->offset); })",
     "pwrite64 8589934597\n_llseek 4294967303\nlseek -3\n"},
    {R"(syscall::*seek:entry { printf("%d %d\n", args->fd < 0, args->whence); })", "0 0\n1 1\n"},
    {R"(syscall:::return /probefunc != "execve"/ { printf("%s %d\n", args->path, args->dirfd); })",
     "made -100\nabsent -100\nmarked -100\n", Fact::strings},
    {R"(syscall::fanotify_mark:entry /args->path != ""/ { printf("%s\n", format_call()); })",
     "fanotify_mark(-1, FAN_MARK_ADD, FAN_MODIFY, AT_FDCWD, \"marked\")\n", Fact::strings},
});

void check_trace(const Stage& stage, std::span<const Question> questions,
                 const std::string& command, std::optional<Fact> lacked = {}) {
  const Outcome made = stage.run(command + " && dtq record -r trace -o converted");
  REQUIRE_MESSAGE(made.status == 0, made.err);
  for (const Question& question : questions) {
    for (const std::string_view file : {"trace", "converted"}) {
      const Outcome outcome =
          stage.run(fmt::format("dtq -q -r {} -n {}", file, shell_quoted(question.script)));
      INFO(file, ": ", question.script, "\n", outcome.err);
      if (question.needs != lacked) {
        CHECK(outcome.out == fmt::format("{}\n", question.answer));
      } else if (lacked == Fact::strings) {
        CHECK(outcome.status == 1);
      } else {
        CHECK(outcome.out == fmt::format("{}\n", returns_in_parent));
      }
    }
  }
}

void check_live(const std::string& program, std::span<const Question> questions) {
  for_each_back_end(Stage({program}), [&](const BackEnd& back_end) {
    for (const Question& question : questions) {
      const Outcome outcome = back_end.trace(question.script, "./" + program);
      INFO(question.script, "\n", outcome.err);
      const bool is_lacked = !back_end.is_unprivileged() && question.needs == lacked_by_kernel;
      CHECK(outcome.out == (is_lacked ? returns_in_parent : question.answer));
    }
  });
}

void check_recorded(const std::string& program, std::span<const Question> questions) {
  const Stage stage({program});
  const std::string perf =
      "unshare -m perf record -q -N -e 'raw_syscalls:*,signal:*,sched:sched_process_exec' ";
  SUBCASE("by dtq with BPF") {
    SKIP_IF(bpf_obstacle());
    check_trace(stage, questions, "dtq record -x backend=bpf -o trace -c ./" + program,
                lacked_by_kernel);
  }
  SUBCASE("by dtq with ptrace") {
    SKIP_IF(ptrace_obstacle());
    check_trace(stage, questions, "dtq record -x backend=ptrace -o trace -c ./" + program);
  }
  SUBCASE("by strace") {
    SKIP_IF(obstacle_unless("strace -o /dev/null true"));
    check_trace(stage, questions, "strace -f -ttt -T -o trace ./" + program, Fact::return_in_child);
  }
  SUBCASE("by perf") {
    SKIP_IF(obstacle_unless(perf + "-o - true"));
    check_trace(stage, questions, perf + "-o trace ./" + program, Fact::strings);
  }
}

TEST_CASE("same answer: live") {
  check_live("known_calls", known_questions);
}

TEST_CASE("same answer: recorded, and then converted") {
  check_recorded("known_calls", known_questions);
}

TEST_CASE("same answer: a trace without an architecture has this machine's calls and flags") {
  const Outcome outcome = run(fmt::format(
      R"(echo 'app-7 [001] .... 5.000001: sys_enter: NR {} (3, 0, {:x}, 0, 0, 0)' | dtq -q -r - -n '
         syscall::openat:entry /arg2 == O_DIRECTORY/ {{ printf("%s", format_call()); }}')",
      SYS_openat, O_DIRECTORY));
  CHECK(outcome.out == "openat(3, NULL, O_RDONLY|O_DIRECTORY)\n");
  CHECK(contains(outcome.err, "its architecture is unknown"));
}

TEST_CASE("same answer: a 32-bit program, live") {
  SKIP_IF(obstacle_unless(program_path("narrow_signal")));
  check_live("narrow_calls", narrow_questions);
}

TEST_CASE("same answer: a 32-bit program, recorded and then converted") {
  SKIP_IF(obstacle_unless(program_path("narrow_signal")));
  check_recorded("narrow_calls", narrow_questions);
}

}  // namespace
}  // namespace dtq::test
