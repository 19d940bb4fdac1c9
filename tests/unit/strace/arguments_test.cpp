#include "read_log.h"
#include "runtime/trace/arch/linux_constants.h"
#include "runtime/trace/formats/strace/values.h"

namespace dtq::test {
namespace {

using namespace std::string_literals;
using strace::evaluate;

constexpr std::string_view all_arguments = "{arg0} {arg1} {arg2} {arg3} {arg4} {arg5}";

std::string arguments_of(const std::string& call) {
  return show(read_log("1 " + call + " = 0\n", entries), all_arguments).at(0);
}

TEST_CASE("strace: symbolic values become numbers") {
  CHECK(evaluate("0644") == 0644);
  CHECK(evaluate("000") == 0);
  CHECK(evaluate("-1") == -1);
  CHECK(evaluate("18446744073709551615") == -1);
  CHECK(evaluate("0xffffffffff600000") == -0xa00000);
  CHECK(evaluate("NULL") == 0);
  CHECK(evaluate("O_WRONLY|O_CLOEXEC") == 0x80001);
  CHECK(evaluate("S_IFREG|0644") == 0100644);
  CHECK(evaluate("0x1200000 /* CLONE_CHILD_CLEARTID|CLONE_CHILD_SETTID */|17 /* SIGCHLD */") ==
        0x1200011);
  CHECK(evaluate("|0x800") == 0x800);
  CHECK(evaluate("MAP_PRIVATE|21<<MAP_HUGE_SHIFT") == ((21 << 26) | 2));
  CHECK(evaluate("SIGRT_2") == 34);
  CHECK(evaluate("htons(ETH_P_ALL)") == 0x300);
  CHECK(evaluate("makedev(0x1, 0x3)") == 0x103);
  CHECK(evaluate("_IOC(_IOC_READ, 0x12, 0x72, 0x8)") == find_linux_constant("BLKGETSIZE64"));
  CHECK(evaluate("SNDCTL_TMR_START or TCSETS") == 0x5402);
  CHECK(evaluate("-100 /* AT_FDCWD */</srv>") == -100);
  CHECK(evaluate("3</tmp/gone>(deleted)") == 3);
}

TEST_CASE("strace: a value that is not wholly understood is no number") {
  for (const char* text : {"", "O_RDONLY|O_FUTURE", "3abc", "089", "0x", "1<<64", "3</cut",
                           "18446744073709551616", "htons(1", "htons(htons(1))"}) {
    CAPTURE(text);
    CHECK_FALSE(evaluate(text));
  }
}

TEST_CASE("strace: arguments are split at the commas between them only") {
  CHECK(arguments_of("lseek(5, 350, SEEK_END)") == "5 350 2 0 0 0");
  CHECK(arguments_of("getpid()") == "0 0 0 0 0 0");
  CHECK(arguments_of(R"(pwrite64(3</a, (b\"-->, "x\", y", 5, 7))") == "3 * 5 7 0 0");
  CHECK(arguments_of(R"(sendto(4<UNIX-STREAM:[1->2,"/a>,b"]>, "", 0, MSG_OOB, NULL, 9))") ==
        "4 * 0 1 0 9");
  CHECK(arguments_of("dup2(0</dev/null<char 1:3>>, 7<TCP:[1.1.1.1:1->2.2.2.2:2]>)") ==
        "0 7 0 0 0 0");
  CHECK(arguments_of("poll([{fd=3, events=POLLIN}, {fd=4}], 2, -1)") == "* 2 -1 0 0 0");
  CHECK(arguments_of("rt_sigprocmask(SIG_SETMASK, ~[RTMIN RT_1], [], 8)") == "2 * * 8 0 0");
  CHECK(arguments_of("getdents64(3, 0x1000 /* 2 entries, 1 */, 4096)") == "3 4096 4096 0 0 0");
  CHECK(arguments_of("close(fd=3)") == "3 0 0 0 0 0");
  CHECK(arguments_of("restart_syscall(<... resuming interrupted read ...>)") == "0 0 0 0 0 0");
  CHECK(arguments_of("ioctl(3, DRM_IOCTL_VERSION, 0x10)") == "3 ? 16 0 0 0");
}

TEST_CASE("strace: arguments are in the kernel's order") {
  CHECK(arguments_of("clone(child_stack=0x10, flags=CLONE_VM|SIGCHLD, child_tidptr=0x20)") ==
        "273 16 ? 32 ? 0");
  CHECK(arguments_of("clone(child_stack=NULL, flags=0, parent_tid=[7], tls=0x30)") ==
        "0 0 * ? 48 0");
  CHECK(arguments_of("futex(0x10, FUTEX_WAKE_PRIVATE, 1)") == "16 129 1 0 0 0");
  CHECK(arguments_of("futex(0x10, FUTEX_WAIT_BITSET, 5, NULL, 0x3)") == "16 9 5 0 ? 3");
  CHECK(arguments_of("futex(0x10, FUTEX_LOCK_PI, {tv_sec=1, tv_nsec=0})") == "16 6 ? * 0 0");
  CHECK(arguments_of("preadv2(3, [], 1, 40, RWF_NOWAIT)") == "3 * 1 40 ? 8");
}

TEST_CASE("strace: results and errors") {
  const ReadTrace trace = read_log(R"(
brk(NULL)                               = 0x1000
umask(000)                              = 022
open("a) = 5", O_RDONLY)                = 3</a) = 5> <0.000010>
access("x", R_OK)                       = -1 ENOENT (No such file or directory)
poll([{fd=3}], 1, 0)                    = 1 ([{fd=3, revents=POLLIN}])
read(0, 0x10, 1)                        = ? ERESTARTSYS (To be restarted if SA_RESTART is set)
close(3)                                = -1 (errno 600)
close(3)                                = -1 EFUTURE (Something new)
close(3)                                = -1 EIO (Input/output error) (INJECTED)
getpid()                                = ? <unavailable>
exit_group(0)                           = ?
)",
                                   returns);
  CHECK(show(trace, "{arg0} {errno}") ==
        Lines{"4096 0", "18 0", "3 0", "-1 2", "1 0", "-1 512", "-1 600", "-1 ?", "-1 5"});
  CHECK(losses(trace).empty());
}

TEST_CASE("strace: a string is memory at its argument, on entry and on return") {
  const ReadTrace trace = read_log(R"(
7 rename("a\n\"\\\0001\377", "\x62\x63") = 0
7 write(1, "abc"..., 100) = 100
)");
  const std::vector<Firing>& firings = trace.firings;
  CHECK(string_at(firings.at(0), "arg0", firings.at(0)) == "a\n\"\\\0001\377\0"s);
  CHECK(string_at(firings.at(0), "arg1", firings.at(1)) == "bc\0"s);
  // A shortened string has no NUL, and a pointer from an earlier call finds nothing.
  CHECK(string_at(firings.at(2), "arg1", firings.at(2)) == "abc");
  CHECK_FALSE(string_at(firings.at(0), "arg1", firings.at(2)));
}

TEST_CASE("strace: an entry gets the arguments that are printed on the call's second line") {
  const ReadTrace trace = read_log(R"(
7 read(3,  <unfinished ...>
8 read(4,  <unfinished ...>
9 close(5 <unfinished ...>
7 <... read resumed>"data", 4096) = 4
9 <... close resumed>) = 0
8 <... read resumed> <unfinished ...>) = ?
)");
  CHECK(show(trace, "{tid} {probe} {arg0} {arg1} {arg2}") ==
        Lines{"7 read:entry 3 * 4096", "8 read:entry 4 * ?", "9 close:entry 5 0 0",
              "7 read:return 4 4 0", "9 close:return 0 0 0"});
  CHECK(string_at(trace.firings.at(0), "arg1", trace.firings.at(3)) == "data\0"s);
}

}  // namespace
}  // namespace dtq::test
