// What only the BPF back end does. The whole system is traced only within a pid namespace of the
// test's own, where there is nobody else.
#include <fmt/core.h>
#include <sys/wait.h>

#include <csignal>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/live/bpf/programs.h"
#include "tests/support/back_ends.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

std::optional<std::string> namespace_obstacle() {
  const std::optional<std::string> obstacle = obstacle_unless("unshare -pf --mount-proc true");
  return obstacle ? obstacle : bpf_obstacle();
}

void check_answer(std::string_view program, std::string_view script, std::string_view answer) {
  for_each_bpf_back_end(Stage({"markers", "libgreeter.so", "nap_and_spin"}),
                        [&](const BackEnd& back_end) {
                          const Outcome outcome = back_end.trace(script, program);
                          CAPTURE(outcome.err);
                          CHECK(outcome.out == answer);
                          CHECK(outcome.err.find("error") == std::string::npos);
                          CHECK(outcome.err.find("warning") == std::string::npos);
                        });
}

// dtq is stopped while the calls are made, so most of those that are sent find the buffer full.
Outcome count_writes_while_stopped(std::string_view predicate) {
  const Stage stage;
  stage.write("script",
              "kill -STOP $PPID; dd if=/dev/zero of=/dev/null bs=1 count=50000 status=none; kill "
              "-CONT $PPID");
  return stage.run(fmt::format(R"(dtq -q -b 64k -c 'sh script' -n '
      syscall::write:entry {} {{ @ = count(); }} END {{ printa("%@d", @); }}')",
                               predicate));
}

TEST_CASE("bpf: every event is either handled or counted as lost") {
  SKIP_IF(bpf_obstacle());
  const Outcome outcome = count_writes_while_stopped("/timestamp/");
  CAPTURE(outcome.err);
  const std::size_t end = outcome.err.find(" events lost");
  REQUIRE(end != std::string::npos);
  const int lost = std::stoi(outcome.err.substr(outcome.err.rfind(' ', end - 1)));
  // The exits of dd and sh may be among the lost.
  CHECK(lost + std::stoi(outcome.out) >= 50000);
  CHECK(lost + std::stoi(outcome.out) <= 50002);
}

TEST_CASE("bpf: calls that a script only counts take next to no room in the buffer") {
  SKIP_IF(bpf_obstacle());
  const Outcome outcome = count_writes_while_stopped("");
  CHECK(outcome.out == "50000\n");
  CHECK(outcome.err == "");
}

TEST_CASE("bpf: counting calls in the kernel gives the same answers as sending each") {
  SKIP_IF(bpf_obstacle());
  const Stage stage;
  // One thread makes the same call under three names, and others come and go on every CPU.
  stage.write("script", R"(
      say() { for turn in 1 2 3 4 5 6 7; do echo; done >/dev/null; }
      say; printf second >/proc/$$/comm; say
      for size in 1 2 3; do dd if=/dev/zero of=/dev/null bs=$size count=3000 status=none & done
      cat missing also-missing 2>/dev/null
      wait
      exec dd if=/dev/zero of=/dev/null bs=1 count=1025 status=none)");
  const std::string command = R"( dtq -q -c 'sh script' -n '
      syscall::write:entry, syscall::execve:, syscall::exit_group:entry {
        @calls[execname, probefunc, probename, pid == $target] = count();
      }
      syscall::write:return /arg0 < 4/ { @sizes[execname] = lquantize(arg0, 0, 4); }
      syscall::openat:return /errno != 0/ { @failures[execname, errno] = count(); }
      END { printa("%s %s %s %d %@d\n", @calls); }')";
  const Outcome counted = stage.run(command);
  const Outcome sent = stage.run("DTQ_BPF_WITHOUT=tallies" + command);
  CHECK(counted.out == sent.out);
  CHECK(counted.err + sent.err == "");
  for (const char* line : {"sh write entry 1 8\n", "second write entry 1 7\n",
                           "dd write entry 1 1025\n", "dd write entry 0 9000\n"}) {
    CHECK(contains(counted.out, line));
  }
}

TEST_CASE("bpf: calls that are counted in the kernel are all there when dtq is interrupted") {
  SKIP_IF(bpf_obstacle());
  const Stage stage;
  Process target(
      "echo $$ > pid; echo; read -r line; for turn in 1 2 3 4 5; do echo; done; echo "
      "done; read -r line",
      stage.path());
  target.wait_for_output("\n");
  Process dtq(R"(exec dtq -q -p $(cat pid) -n 'BEGIN { printf("attached\n"); }
      syscall::write:entry { @ = count(); } END { printa("%@d", @); }')",
              stage.path());
  dtq.wait_for_output("attached\n");
  target.write("\n");
  target.wait_for_output("done\n");
  dtq.signal(SIGINT);
  CHECK(dtq.wait().out == "attached\n6\n");
  target.write("\n");
  target.wait();
}

TEST_CASE("bpf: calls that succeed stay in the kernel if a script wants only failures") {
  SKIP_IF(bpf_obstacle());
  const Stage stage;
  stage.write("script", R"(
      kill -STOP $PPID; dd if=/dev/zero of=/dev/null bs=1 count=50000 status=none
      echo 2>/dev/null >/dev/full; kill -CONT $PPID)");
  const auto trace = [&](std::string_view predicate) {
    return stage.run(fmt::format(R"(dtq -q -b 64k -c 'sh script' -n '
        syscall::write:return /{}/ {{ printf("%d", errno); }}
        syscall::kill:return /errno/ {{ printf("never"); }}')",
                                 predicate));
  };
  for (const char* predicate : {"errno", "errno != 0", "errno == ENOSPC", "arg0 == -1", "arg1 < 0",
                                "execname == \"sh\" && errno > 0 && cpu >= 0"}) {
    CAPTURE(predicate);
    const Outcome outcome = trace(predicate);
    CHECK(outcome.out == "28\n");
    CHECK(outcome.err == "");
  }
  for (const char* predicate : {"errno == 0", "errno != 2", "errno || pid", "arg0 < 2", "arg0 != 0",
                                "(char)(arg0 + 127) < 0", "++calls && errno"}) {
    CAPTURE(predicate);
    CHECK(contains(trace(predicate).err, " events lost"));
  }
}

TEST_CASE("bpf: a recording has the calls that its script's predicate rejects") {
  SKIP_IF(bpf_obstacle());
  const Outcome outcome = Stage().run(R"(
      dtq record -o calls.dtq -n 'syscall::write:return /errno/ { printf("failed"); }' \
          -- dd if=/dev/zero of=/dev/null bs=1 count=300 status=none >/dev/null
      dtq -qr calls.dtq -n 'syscall::write:return /errno == 0/ { @ = count(); } END { printa("%@d", @); }')");
  CHECK(outcome.out == "300\n");
}

TEST_CASE("bpf: a loss is told even if the script exits first") {
  SKIP_IF(bpf_obstacle());
  const Stage stage;
  stage.write("script",
              "kill -STOP $PPID; dd if=/dev/zero of=/dev/null bs=1 count=50000 status=none; "
              "kill -CONT $PPID; exec sleep 1000");
  const Outcome outcome =
      stage.run("dtq -q -b 64k -c 'sh script' -n 'syscall::write:entry { exit(0); }'");
  CHECK(outcome.err.find(" events lost") != std::string::npos);
}

TEST_CASE("bpf: -p follows threads and descendants, and the target outlives a killed dtq") {
  SKIP_IF(bpf_obstacle());
  const Stage stage({"standby"});
  Process target("echo $$ > pid; exec ./standby", stage.path());
  target.wait_for_output("\n");
  const std::string command = R"(exec dtq -q -p $(cat pid) -n 'BEGIN { printf("attached\n"); }
      syscall::getppid:entry, pid$target:libc:getppid:return { @[probeprov == "syscall"] = count(); }
      END { printa("%@d\n", @); }')";
  Process killed(command, stage.path());
  Process witness(command, stage.path());
  killed.wait_for_output("attached\n");
  witness.wait_for_output("attached\n");
  killed.signal(SIGKILL);
  killed.wait();
  target.write("\n");
  CHECK(target.wait().out.ends_with("\ndone\n"));
  CHECK(witness.wait().out == "attached\n300\n500\n\n");
}

TEST_CASE("bpf: function probes are refused in a process whose first thread has ended") {
  SKIP_IF(bpf_obstacle());
  const Stage stage({"odd_lives"});
  Process target("echo $$ > pid; exec ./odd_lives wait_without_first_thread", stage.path());
  target.wait_for_output("waiting\n");
  const Outcome outcome =
      stage.run(R"(until grep -q zombie /proc/$(cat pid)/status; do sleep 0.01; done
      dtq -p $(cat pid) -n 'pid$target:libc:getppid:entry {} BEGIN { exit(0); }')");
  CHECK(outcome.err.find("whose first thread has ended") != std::string::npos);
  CHECK(outcome.status == 1);
}

TEST_CASE("bpf: in a pid namespace, the ids are that namespace's") {
  SKIP_IF(namespace_obstacle());
  const Outcome outcome =
      Stage().run(R"(unshare -pf --mount-proc dtq -q -c 'sh -c "true & wait"' -n '
      proc:::create { printf("%d %d %d\n", ppid, pid, args[0]->pr_pid); }
      event:sched::sched_process_exec { printf("%s %d\n", basename(args->filename), args->common_pid); }')");
  CHECK(outcome.out == "sh 2\n1 2 3\n\n");
}

TEST_CASE("bpf: a namespace that would make the answers wrong is refused") {
  SKIP_IF(namespace_obstacle());
  const std::string dtq = " dtq -q -n 'syscall::write:entry' -c true";
  CHECK(run("unshare -pf" + dtq).err.find("needs a /proc of dtq's own") != std::string::npos);
  SKIP_IF(obstacle_unless("unshare -Tf --monotonic 1000 true"));
  CHECK(run("unshare -Tf --monotonic 1000" + dtq).err.find("time namespace") != std::string::npos);
}

TEST_CASE("bpf: the whole system is all that the namespace holds, but for dtq's own calls") {
  SKIP_IF(namespace_obstacle());
  const Stage stage({"nap_and_spin"});
  stage.write("script", R"(dtq -q -n '
      BEGIN { printf("attached\n"); }
      syscall::getppid:entry, syscall::write:entry /execname != "dash"/ { @[execname, probefunc] = count(); }
      proc:::exit /execname == "nap_and_spin"/ { exit(0); }
      END { printa("%s %s %@d\n", @); }' | { read -r line; ./nap_and_spin; cat; })");
  const Outcome outcome = stage.run("unshare -pf --mount-proc dash script");
  CHECK(outcome.out == "nap_and_spin getppid 200\n\n");
  CHECK(outcome.err == "");
}

TEST_CASE("bpf: a woken task outside the namespace has stand-ins for its ids and its name") {
  SKIP_IF(namespace_obstacle());
  const Stage stage;
  stage.write("script", "for turn in 1 2 3 4 5; do sleep 0.05; echo; done");
  const Outcome outcome = stage.run(R"(
      unshare -pf --mount-proc dtq -q -o answer -c 'dash script' -n '
          sched:::wakeup /args[1]->pr_pid < 0/ {
            printf("%d %d %s\n", args[0]->pr_lwpid, args[1]->pr_ppid, args[1]->pr_fname);
          }' | cat >/dev/null
      grep . answer | sort -u)");
  CHECK(outcome.out == "-1 -1 :-1\n");
  CHECK(outcome.err.find("error") == std::string::npos);
}

TEST_CASE(
    "bpf: a thread is woken, waits for a CPU, and runs on with the stack that it slept with") {
  for_each_bpf_back_end(Stage({"nap_and_spin"}), [](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(R"(
        syscall::*nanosleep:entry { is_napping = 1; }
        sched:::sleep /is_napping/ { is_asleep = 1; }
        sched:::wakeup, sched:::enqueue, sched:::dequeue /is_asleep && args[0]->pr_lwpid == $target/ {
          printf("%s ", probename);
        }
        sched:::on-cpu /is_asleep/ { stack(); exit(0); })",
                                           "./nap_and_spin");
    CAPTURE(outcome.out);
    CHECK(outcome.out.starts_with("wakeup enqueue dequeue \n"));
    CHECK(outcome.out.find("nanosleep+0x") != std::string::npos);
    CHECK(outcome.out.find("bpf_") == std::string::npos);
  });
}

TEST_CASE("bpf: a script that only waits for a library is not taken to need only the clock") {
  SKIP_IF(namespace_obstacle());
  const Stage stage({"markers", "libgreeter.so"});
  stage.write("script", R"(mkfifo gate
      { read -r line < gate; exec ./markers ./libgreeter.so > /dev/null; } &
      dtq -q -n 'BEGIN { printf("attached\n"); } tick-20s { exit(0); }
          pid$1:libgreeter:greet:entry { trace(copyinstr(arg0)); exit(0); }' $! |
        { read -r line; echo > gate; cat; })");
  CHECK(stage.run("unshare -pf --mount-proc dash script").out == "constructor\n");
}

// Tasks are known by the address of their task_struct, which the kernel soon gives to a new task.
TEST_CASE("bpf: a task is not traced in place of one whose end was missed") {
  const Stage stage;
  stage.write("script", "for i in $(seq 300); do (:); done; sleep 0.3; echo ended; read -r line");
  for_each_bpf_back_end(stage, [](const BackEnd& back_end) {
    Process dtq("export DTQ_BPF_WITHOUT=on_free; " +
                back_end.command("syscall::getsid:entry { ++calls; } END { trace(calls); }",
                                 "-c 'dash script'"));
    dtq.wait_for_output("ended\n");
    for (int i = 0; i < 300; ++i) {
      if (const pid_t child = fork(); child != 0) {
        waitpid(child, nullptr, 0);
      } else {
        _exit(getsid(0) < 0 ? 1 : 0);
      }
    }
    CHECK(dtq.finish().out == "ended\n0\n");
  });
}

TEST_CASE("bpf: a C++ exception passes through functions that have return probes") {
  for_each_bpf_back_end(Stage({"throws"}), [](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(R"(
        pid$target:throws:inner:return, pid$target:throws:outer:return {
          printf("%s %d\n", probefunc, (int)arg1);
        })",
                                           "./throws");
    CHECK(outcome.out == "inner 10\nouter 11\ninner 30\nouter 31\n");
    CHECK(outcome.err == "sum 42, caught 1\n");
  });
}

TEST_CASE("bpf: func_latency's total has the calls that come after an exception") {
  const std::string script =
      read_file(source_path("scripts/func_latency.d")) +
      R"(END { assert(aggval(@total["outer"]) / 2 == aggval(@mean["outer"])); })";
  for_each_bpf_back_end(Stage({"throws"}), [&](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(script, "./throws", "function=outer");
    INFO(outcome.out, outcome.err);
    CHECK(outcome.status == 0);
  });
}

TEST_CASE("bpf: a command's first slice of time has its on-cpu") {
  check_answer("true", R"(
      sched:::on-cpu, sched:::off-cpu, proc:::exit /!seen/ { seen = 1; printf("%s\n", probename); })",
               "on-cpu\n");
}

TEST_CASE("bpf: the verifier accepts the programs with every capture switched on") {
  for_each_bpf_back_end(Stage(), [](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(R"(
        proc:::, sched:::, syscall::execve: { @[stack(), ustack()] = count(); }
        syscall::execve:entry { self->path = copyinstr(arg0); self->user = uid; }
        proc:::signal-handle /args[0] == SIGUSR1/ { printf("handled\n"); }
        END { trunc(@); })",
                                           "dash -c 'trap : USR1; kill -USR1 $$; sleep 0.01'");
    CAPTURE(outcome.err);
    CHECK(outcome.out == "handled\n");
  });
}

TEST_CASE("bpf: a tracepoint's fields can be read, and what they point to") {
  check_answer("cat missing", R"(
      sdt:syscalls::sys_enter_openat /copyinstr(args->filename) == "missing"/ {
        printf("%d %s\n", (int)args->dfd, copyinstr(arg2));
      })",
               "-100 missing\n");
}

TEST_CASE("bpf: functions fire in every thread, with their arguments and results") {
  check_answer("./markers", R"(
      pid$target:a.out:weigh:entry { @calls = count(); @arguments = sum(arg0 + 10 * arg5 + 100 * arg7); }
      pid$target:a.out:weigh:return { @results = sum(arg1); }
      END { printa("%@d %@d %@d\n", @calls, @arguments, @results); })",
               "semaphore 0\n100 251100 4550\n");
}

TEST_CASE("bpf: a return probe does not cut the stacks below it") {
  check_answer("./nap_and_spin", R"(
      pid$target::nap:return /returns++ == 0/ { printf("%A\n", ufunc(ucaller)); }
      pid$target:libc:usleep:entry /!depth/ { depth = ustackdepth; }
      END { printf("%d\n", depth >= 5); })",
               "nap_and_spin`main\n1\n");
}

TEST_CASE("bpf: a library that is loaded later is probed before its constructors run") {
  check_answer("./markers ./libgreeter.so", R"(
      pid$target:libgreeter:greet:entry { self->caller = arg0; }
      pid$target:libgreeter:greet:return { @[probemod, copyinstr(self->caller), arg1] = count(); }
      END { printa("%s %s %d\n", @); })",
               "semaphore 0\nlibgreeter.so constructor 11\nlibgreeter.so main 4\n");
}

TEST_CASE("bpf: all of the C library can be probed from the start") {
  SKIP_IF(bpf_obstacle());
  SKIP_IF(live::bpf::KernelFeatures::of_running_kernel().user_probe_sets
              ? std::nullopt
              : std::optional<std::string>("it is slow before Linux 6.10"));
  const Outcome outcome = Stage({"nap_and_spin"}).run(R"(dtq -q -c ./nap_and_spin -n '
      pid$target:libc::entry /probefunc == "getppid"/ { @ = count(); } END { printa("%@d", @); }')");
  CHECK(outcome.out == "200\n");
}

TEST_CASE("bpf: a library that is never loaded is named") {
  SKIP_IF(bpf_obstacle());
  const Outcome outcome = Stage().run("dtq -q -c true -n 'pid$target:libabsent::entry'");
  CHECK(outcome.err.find("matched no probe in any library that was loaded") != std::string::npos);
}

TEST_CASE("bpf: USDT probes have their semaphores and their typed arguments") {
  check_answer("./markers", R"(
      shop$target:::order-placed { @order[probefunc, arg0, copyinstr(arg1), args[2]] = count(); }
      shop*:::stock { @stock[arg0, arg1, arg2, arg3] = count(); }
      END { printa("%s %d %s %d\n", @order); printa("%d %d %d %d\n", @stock); })",
               "semaphore 1\norder -1 tea -3\n-20 30 -5000000000 7\n");
}

}  // namespace
}  // namespace dtq::test
