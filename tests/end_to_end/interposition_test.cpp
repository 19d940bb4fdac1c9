// The preloaded libraries, against what the programs in tests/programs/ are known to do.
#include <fmt/core.h>

#include <regex>

#include "tests/support/back_ends.h"
#include "tests/support/files.h"
#include "tests/support/shop.h"

namespace dtq::test {
namespace {

std::string quiet_output(const Outcome& outcome) {
  CHECK(outcome.err == "");
  CHECK(outcome.status == 0);
  return outcome.out;
}

std::string without_offsets(const std::string& text) {
  return std::regex_replace(text, std::regex(R"(\+0x[0-9a-f]+)"), "");
}

bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

constexpr std::string_view print_locks = R"(
    plockstat::: { printf("%s %s %s %d %d\n", probefunc, probename, substr(args->name, 10),
        probename == "cond-block" ? 0 : arg1, arg2); })";

std::optional<std::string> mpi_obstacle() {
  if (!std::filesystem::exists(program_path("mpi_ranks")) || run("command -v mpirun").status != 0) {
    return "Open MPI is not installed";
  }
  return ptrace_obstacle();
}

constexpr std::string_view print_messages = R"(
    mpi::MPI_Send:entry, mpi::MPI_Recv:, mpi::MPI_Gather:entry, mpi::MPI_Allreduce:return, mpi::MPI_Init:entry {
      @[args->rank, probefunc, probename, args->peer, args->tag, args->bytes] = count();
    }
    END { setopt("aggsortkey"); printa("%d %s %s %d %d %d x%@d\n", @); })";

constexpr std::string_view messages =
    "0 MPI_Allreduce return -1 -1 8 x1\n"
    "0 MPI_Gather entry 0 -1 4 x1\n"
    "0 MPI_Init entry -1 -1 0 x1\n"
    "0 MPI_Send entry 1 42 24 x1\n"
    "1 MPI_Allreduce return -1 -1 8 x1\n"
    "1 MPI_Gather entry 0 -1 4 x1\n"
    "1 MPI_Init entry -1 -1 0 x1\n"
    "1 MPI_Recv entry -1 -1 80 x1\n"
    "1 MPI_Recv return 0 42 24 x1\n\n";

}  // namespace

TEST_CASE("interposition: each kind of lock fires DTrace's probes") {
  const Stage stage({"lock_work"});
  for_each_back_end(stage, [](const BackEnd& back_end) {
    CHECK(quiet_output(back_end.trace(print_locks, "./lock_work kinds")) ==
          "pthread_mutex_lock mutex-acquire plain 0 0\n"
          "pthread_mutex_lock mutex-acquire adaptive 0 0\n"
          "pthread_rwlock_rdlock rw-acquire table 0 0\n"
          "pthread_spin_lock mutex-acquire spin 0 0\n"
          "mtx_lock mutex-acquire standard 0 0\n"
          "pthread_mutex_trylock mutex-busy plain 0 0\n"
          "pthread_mutex_timedlock mutex-block plain 0 0\n"
          "pthread_mutex_timedlock mutex-blocked plain 0 0\n"
          "pthread_mutex_timedlock mutex-error plain 110 0\n"
          "pthread_mutex_clocklock mutex-spin adaptive 0 0\n"
          "pthread_mutex_clocklock mutex-spun adaptive 0 100\n"
          "pthread_mutex_clocklock mutex-block adaptive 0 0\n"
          "pthread_mutex_clocklock mutex-blocked adaptive 0 0\n"
          "pthread_mutex_clocklock mutex-error adaptive 110 0\n"
          "pthread_rwlock_trywrlock rw-busy table 1 0\n"
          "pthread_rwlock_timedwrlock rw-block table 1 0\n"
          "pthread_rwlock_timedwrlock rw-blocked table 1 0\n"
          "pthread_rwlock_timedwrlock rw-error table 1 110\n"
          "pthread_spin_trylock mutex-busy spin 0 0\n"
          "mtx_trylock mutex-busy standard 0 0\n"
          "pthread_cond_timedwait mutex-release plain 0 0\n"
          "pthread_cond_timedwait cond-block ready 0 0\n"
          "pthread_cond_timedwait cond-blocked ready 0 0\n"
          "pthread_cond_timedwait mutex-acquire plain 0 0\n"
          "pthread_cond_broadcast cond-broadcast ready 0 0\n"
          "pthread_rwlock_unlock rw-release table 0 0\n"
          "pthread_rwlock_timedwrlock rw-error table 1 22\n"
          "pthread_rwlock_wrlock rw-acquire table 1 0\n"
          "pthread_rwlock_unlock rw-release table 1 0\n"
          "pthread_mutex_lock mutex-acquire recursive 0 0\n"
          "pthread_mutex_lock mutex-acquire recursive 1 0\n"
          "pthread_mutex_unlock mutex-release recursive 1 0\n"
          "pthread_mutex_unlock mutex-release recursive 0 0\n"
          "pthread_mutex_unlock mutex-release checked 0 0\n"
          "pthread_mutex_unlock mutex-error checked 1 0\n");
  });
}

TEST_CASE("interposition: a robust mutex and a cancelled wait behave as they do untraced") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"lock_work"});
  CHECK(stage.run("./lock_work ends && ./lock_work kinds").status == 0);
  CHECK(quiet_output(
            BackEnd(BackEnd::Kind::unprivileged, stage).trace(print_locks, "./lock_work ends")) ==
        "pthread_mutex_lock mutex-acquire robust 0 0\n"
        "pthread_mutex_lock mutex-acquire robust 0 0\n"
        "pthread_mutex_lock mutex-error robust 130 0\n"
        "pthread_mutex_unlock mutex-release robust 0 0\n"
        "pthread_mutex_lock mutex-error robust 131 0\n"
        "pthread_mutex_lock mutex-error robust 131 0\n"
        "pthread_mutex_lock mutex-acquire plain 0 0\n"
        "pthread_cond_wait mutex-release plain 0 0\n"
        "pthread_cond_wait cond-block ready 0 0\n"
        "pthread_cond_wait cond-blocked ready 0 0\n"
        "pthread_cond_wait mutex-acquire plain 0 0\n"
        "pthread_mutex_unlock mutex-release plain 0 0\n");
}

TEST_CASE("interposition: racing threads' holds are all there, and never overlap") {
  const Stage stage({"lock_work"});
  for_each_back_end(stage, [](const BackEnd& back_end) {
    CHECK(quiet_output(back_end.trace(R"(
        int owner, holds, overlaps;
        plockstat$target:::mutex-acquire { holds++; overlaps += owner != 0; owner = tid; }
        plockstat*:::mutex-release { overlaps += owner != tid; owner = 0; }
        END { printf("%d %d", holds, overlaps); })",
                                      "./lock_work race 10000")) == "40000 0");
  });
}

TEST_CASE("interposition: plockstat with a pid is of that process alone") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"lock_work"});
  stage.write("count.d", R"(int all, own;
      plockstat:::mutex-acquire { all++; }
      plockstat$target:::mutex-acquire /arg0/ { own++; }
      END { printf("%d %d", all, own); })");
  const std::string command = "-c \"sh -c './lock_work alone 5; exec ./lock_work alone 3'\"";
  CHECK(quiet_output(stage.run_unprivileged("dtq record -o run.dtq -qs count.d " + command)) ==
        "8 3\n");
  CHECK(quiet_output(stage.run("dtq -qs count.d -r run.dtq")) == "8 3\n");
}

TEST_CASE("interposition: lock_report finds the misses, live and in a recording") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"lock_work"});
  const std::string live = quiet_output(
      stage.run_unprivileged("dtq record -o own.dtq -s lock_report -c './lock_work contend'"));
  CHECK(quiet_output(stage.run("dtq -s lock_report -r own.dtq")) == live);
  stage.run_unprivileged("dtq record -o all.dtq --probes plockstat::: -c './lock_work contend'");
  for (const std::string& report : {live, stage.run("dtq -s lock_report -r all.dtq").out}) {
    CAPTURE(report);
    CHECK(std::regex_search(report, std::regex(" 200 +20 +0 +10.0% .* misses.* lock_work`plain")));
    CHECK(has(report, "PROBLEM: the miss probability is over 5%."));
    CHECK(std::regex_search(report, std::regex(" 20 +100.0% .* lock_work`take_both")));
    CHECK(std::regex_search(report, std::regex(" 160 +0.0% .* lock_work`take_often")));
    // They take 40 ms at least.
    CHECK(std::regex_search(
        report,
        std::regex(R"(HOLDING\n +20 +([4-9]\d\.\dms|\d{3}ms|[\d.]+s) .* lock_work`outer\n)")));
  }
}

TEST_CASE("interposition: the allocator, with callers and stacks") {
  const Stage stage({"calls_libc"});
  for_each_back_end(stage, [](const BackEnd& back_end) {
    CHECK(without_offsets(quiet_output(back_end.trace(R"(
        inline int is_own = index(args->caller, "calls_libc`") == 0;
        libc::*alloc:return, libc::posix_memalign:return /is_own/ {
          size[arg1] = args->size;
          printf("%s %d %d %s\n", probefunc, args->size, errno, args->caller);
        }
        libc::free:entry /is_own/ { printf("free %d\n", size[arg0]); }
        libc::malloc:entry /arg0 == 1000/ { printf("%-1k%A\n", ustack(4), ucaller); })",
                                                      "./calls_libc"))) ==
          "calloc 50 0 calls_libc`allocate\n"
          "realloc 300 0 calls_libc`allocate\n"
          "free 300\n"
          "posix_memalign 128 0 calls_libc`allocate\n"
          "free 128\n"
          "\n libc.so.6`malloc\n calls_libc`leak\n calls_libc`allocate\n "
          "calls_libc`main\ncalls_libc`leak\n"
          "malloc 1000 0 calls_libc`leak\n"
          "malloc 9223372036854775807 12 calls_libc`allocate\n");
  });
}

TEST_CASE("interposition: I/O fires under its plain names, in order with the system calls") {
  const Stage stage({"calls_libc"});
  for_each_back_end(stage, [](const BackEnd& back_end) {
    CHECK(quiet_output(back_end.trace(R"(
        libc::open:entry { printf("%s ", copyinstr(arg0)); }
        libc::open:return, libc::fopen:return { printf("%s %s %d\n", probefunc, args->path, errno); }
        libc::write:, syscall::write: { printf("%s %s\n", probeprov, probename); }
        libc::pread:return { printf("pread %d %d = %d\n", args->size, args->offset, arg1); }
        libc::fread:return { printf("fread %d = %d %d\n", args->count, args->result, errno); })",
                                      "./calls_libc")) ==
          "absent open absent 2\nmade open made 0\n"
          "libc entry\nsyscall entry\nsyscall return\nlibc return\n"
          "pread 3 1 = 3\nfopen made 0\nfread 6 = 5 0\n");
  });
}

TEST_CASE("interposition: a path that is no address gives EFAULT, as it does untraced") {
  for_each_back_end(Stage({"calls_libc"}), [](const BackEnd& back_end) {
    for (const auto& [probe, address] :
         {std::pair("entry", "1"), {"entry", "-1"}, {"return", "0x10000"}}) {
      CHECK(back_end
                .trace(fmt::format("libc::open:{} {{ trace(present(args->path)); }}", probe),
                       fmt::format("./calls_libc {}", address))
                .err == "");
    }
  });
}

TEST_CASE("interposition: nothing is preloaded unless a probe needs it, and the user's own stays") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"libgreeter.so"});
  const auto preloaded = [&](std::string_view description) {
    return stage
        .run_unprivileged(
            fmt::format("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=./libgreeter.so dtq -Zqn "
                        "'{} /pid == 0/' -c 'printenv LD_PRELOAD'",
                        description))
        .out;
  };
  CHECK(preloaded("malloc:entry") == "./libgreeter.so\n\n");
  CHECK(preloaded("libc*:::setjmp") == "./libgreeter.so\n\n");
  CHECK(std::regex_match(preloaded("libc::malloc:entry"),
                         std::regex(R"(/proc/\d+/fd/\d+:\./libgreeter.so\n\n)")));
}

TEST_CASE("interposition: what cannot be seen is said") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"lock_work", "static_lock_work", "own_malloc"});
  const auto message_of = [&](std::string_view flags, int status) {
    const Outcome outcome = stage.run_unprivileged(fmt::format("dtq -q {}", flags));
    CHECK(outcome.status == status);
    return outcome.err;
  };
  CHECK(has(message_of("-s lock_report -c './static_lock_work kinds'", 1),
            "./static_lock_work is statically linked"));
  CHECK(
      has(message_of("-n 'libc::malloc:entry' -e -p $$; exit $?", 1), "start the program with -c"));
  CHECK(has(message_of("-n 'plockstat:::*-error /0 == pid/' -c \"sh -c './static_lock_work kinds; "
                       "env -i ./lock_work kinds'\"",
                       0),
            "the calls of `lock_work`, `static_lock_wor` are missing"));
  CHECK(has(message_of("-n 'libc::malloc:entry' -c ./own_malloc", 0),
            "`own_malloc` has its own `malloc`, whose calls are missing"));
}

TEST_CASE("intervals: a program's scopes count once, also if a shell starts it") {
  const Shop stage;
  for (const std::string_view flags : {"-c ./shop_scopes", "-c 'sh -c ./shop_scopes' key=amount"}) {
    const std::string report = quiet_output(stage.run(fmt::format("dtq -s intervals {}", flags)));
    CHECK_MESSAGE(
        std::regex_search(report,
                          std::regex(R"(INTERVAL\n +1 .* shop:visit\n +2 .* shop:pay\n\nWorst)")),
        report);
    CHECK(!has(report, "Unmatched"));
  }
}

TEST_CASE("interposition: MPI under one dtq") {
  SKIP_IF(mpi_obstacle());
  const Stage stage({"mpi_ranks"});
  const Outcome outcome = stage.run_unprivileged(fmt::format(
      "dtq -qn {} -c {}", shell_quoted(print_messages), shell_quoted(mpirun(2) + " ./mpi_ranks")));
  CHECK_MESSAGE(outcome.out == messages, outcome.err);
  CHECK(!has(outcome.err, "dtq:"));
}

TEST_CASE("interposition: MPI with a recording for each rank, merged") {
  SKIP_IF(mpi_obstacle());
  const Stage stage({"mpi_ranks"});
  const Outcome outcome = stage.run_unprivileged(
      mpirun(2) +
      " sh -c 'exec dtq record -o rank$OMPI_COMM_WORLD_RANK.dtq --probes mpi::: -c ./mpi_ranks'");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  const std::string query = "dtq -r rank0.dtq -r rank1.dtq -q ";
  CHECK(stage.run(query + "-n " + shell_quoted(print_messages)).out == messages);
  CHECK(stage.run(query + "-n 'mpi::MPI_Send:entry, mpi::MPI_Recv:return { trace(args->rank); }'")
            .out == "01\n");
  CHECK(std::regex_search(stage.run(query + "-s intervals provider=mpi from=entry to=return").out,
                          std::regex(R"(\n +2 .* 1  MPI_Allreduce\n)")));
}

}  // namespace dtq::test
