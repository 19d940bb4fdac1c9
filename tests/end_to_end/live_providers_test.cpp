// The providers and the library variables, live, against what tests/programs/known_work.c does.
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "tests/support/back_ends.h"

namespace dtq::test {
namespace {

// Runs the test on each back end, with a function that gives a run's output.
template <typename Test>
void on_each_backend(Test test) {
  const Stage stage({"known_work"});
  stage.write("inherited", "");
  for_each_back_end(stage, [&](const BackEnd& back_end) {
    test(stage, [&](std::string_view script, std::string_view task) {
      const Outcome outcome =
          back_end.trace(script, fmt::format("./known_work {}", task), "9<inherited");
      const bool has_notice = outcome.err.starts_with("dtq: as_fault fires only in user mode");
      CHECK(outcome.err.substr(has_notice ? outcome.err.find('\n') + 1 : 0) == "");
      CHECK(outcome.status == 0);
      return outcome.out + "\n";
    });
  });
}

}  // namespace

TEST_CASE("live providers: files, directories and arguments follow a fork and an exec") {
  on_each_backend([](const Stage& stage, const auto& trace) {
    const std::string output = trace(R"(syscall::fsync:entry {
        printf("%s in %s: %s %d %d\n", curpsinfo->pr_psargs, cwd, fds[arg0].fi_pathname,
            fds[arg0].fi_oflags == -1 ? -1 : fds[arg0].fi_oflags & O_ACCMODE, fds[arg0].fi_offset);
      })",
                                     "files");
    CHECK(output == fmt::format("./known_work files in {0}/sub: <pipe> 1 0\n"
                                "./known_work files in {0}/sub: {0}/sub/kept 1 5\n"
                                "./known_work after an exec in {0}/sub: {0}/sub/kept 1 5\n"
                                "./known_work after an exec in {0}/sub: <unknown> -1 -1\n"
                                "./known_work after an exec in {0}/sub: {0}/inherited 0 0\n\n",
                                std::filesystem::canonical(stage.path()).string()));
  });
}

TEST_CASE("live providers: sysinfo counts a program's writes and processes") {
  on_each_backend([](const Stage& /*stage*/, const auto& trace) {
    CHECK(
        trace(
            R"(sysinfo:::writech, sysinfo:::sysfork, sysinfo:::sysexec { @[probename] = sum(arg0); }
                   END { printa("%s %@d\n", @); })",
            "files") == "sysfork 1\nsysexec 2\nwritech 5\n\n");
  });
}

TEST_CASE("live providers: a recording gives the libraries and sysinfo what they need") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"known_work"});
  const std::string script = shell_quoted(R"(
      syscall::fsync:entry { printf("%s %s\n", curpsinfo->pr_psargs, fds[arg0].fi_name); }
      sysinfo:::writech { printf("%d\n", arg0); })");
  for (const std::string& choice : {std::string(), "-qn " + script}) {
    stage.run("rm -rf sub run.dtq");
    stage.run_unprivileged(fmt::format(
        "SECRET=hidden dtq record -o run.dtq {} -c 'env ./known_work files' 9<known_work", choice));
    CHECK(stage.run("dtq -r run.dtq -qn " + script).out ==
          "5\n./known_work files <pipe>\n./known_work files kept\n./known_work after an exec kept\n"
          "./known_work after an exec <unknown>\n./known_work after an exec known_work\n\n");
    const std::string dump = stage.run("dtq dump run.dtq").out;
    CHECK(dump.find("an exec") != std::string::npos);
    CHECK(dump.find("SECRET") == std::string::npos);
    CHECK(dump.find("PATH=") == std::string::npos);
  }
}

TEST_CASE("live providers: each page that is touched is one as_fault") {
  SKIP_IF(perf_obstacle());
  on_each_backend([](const Stage& /*stage*/, const auto& trace) {
    CHECK(trace(R"(int faults;
                   vminfo:::as_fault /args->address >> 28 == 1/ { faults += arg0; }
                   END { trace(faults); })",
                "pages") == "300\n");
  });
}

// Only lower bounds hold on a loaded machine, and vtimestamp's lag behind the clock.
TEST_CASE("live providers: a join sleeps on SOBJ_USER, and vtimestamp leaves out that time") {
  SKIP_IF(perf_obstacle());
  on_each_backend([](const Stage& /*stage*/, const auto& trace) {
    CHECK(trace(R"(
        int64_t on_cpu, elapsed;
        syscall::getppid:entry { on_cpu = vtimestamp - on_cpu; elapsed = timestamp - elapsed; }
        sched:::sleep /curlwpsinfo->pr_stype == SOBJ_USER && tid == pid/ { joined = 1; }
        sched:::sleep /curlwpsinfo->pr_stype == SOBJ_CV && tid != pid/ { napped = 1; }
        END { printf("%d %d %d %d", joined, napped, on_cpu > 40000000, elapsed - on_cpu > 150000000); }
        )",
                "time") == "1 1 1 1\n");
  });
}

TEST_CASE("live providers: each direct write has a start and a done") {
  const Stage stage({"known_work"});
  struct stat folder = {};
  REQUIRE(stat(stage.path().c_str(), &folder) == 0);
  const std::string device =
      fmt::format("/sys/dev/block/{}:{}", major(folder.st_dev), minor(folder.st_dev));
  SKIP_IF(std::filesystem::exists(device + "/mq") || std::filesystem::exists(device + "/../mq")
              ? std::nullopt
              : std::optional<std::string>("the temporary folder is not directly on a disk"));
  for_each_bpf_back_end(stage, [](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(R"(
      int is_counting, started, done;
      syscall::getppid:entry { is_counting = !is_counting; }
      io:::start /is_counting && (args[0]->b_flags & (B_WRITE | B_META)) == B_WRITE/ {
        began[arg0] = timestamp;
        started += args[0]->b_bcount;
      }
      io:::done /began[arg0] && timestamp > began[arg0]/ { done += args[0]->b_bcount; }
      END { printf("%d %d", started, done); })",
                                           "./known_work disk");
    CHECK(outcome.out == "20480 20480");
  });
}

}  // namespace dtq::test
