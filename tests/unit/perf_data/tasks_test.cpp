// Names, thread-local variables, proc::: and sched:::.
#include <algorithm>

#include "recording.h"

namespace dtq::test {
namespace {

using EventId = Recording::EventId;

constexpr Word runnable = 0x100;
constexpr Word asleep = 1;
constexpr Word zombie = 0x20;

EventId add_sched_switch(Recording& recording) {
  return recording.add_tracepoint(
      "sched", "sched_switch",
      {"pid_t prev_pid;8;4;1", "int prev_prio;12;4;1", "long prev_state;16;8;1",
       "char next_comm[8];24;8;0", "pid_t next_pid;32;4;1", "int next_prio;36;4;1"});
}

std::string switch_payload(std::int32_t from, Word state, std::int32_t to) {
  return pack(from, 120, state) + padded("next") + pack(to, 110);
}

EventId add_wakeup(Recording& recording, const char* name) {
  return recording.add_tracepoint("sched", name, {"pid_t pid;8;4;1", "int target_cpu;12;4;1"});
}

TEST_CASE("perf.data: the SIGKILL with which exit_group ends a thread is not handled") {
  Recording recording;
  const auto deliver = recording.add_tracepoint("signal", "signal_deliver", {"int sig;8;4;1"});
  recording.hit(deliver, {.time = 1}, pack(9));
  recording.hit(deliver, {.time = 2}, pack(15));
  CHECK(fire(recording, {{"proc", "", "", "signal-handle"}}) == Lines{"2 :100/100 signal-handle"});
}

TEST_CASE("perf.data: in a pid namespace, a woken thread has the id that its own events have") {
  Recording recording;
  const auto waking = add_wakeup(recording, "sched_waking");
  const auto wake = [&](const Where& waker, std::int32_t outer_waker, std::int32_t outer_sleeper) {
    recording.sample(waking, waker, pack(20, 0, outer_waker, outer_sleeper, 0, 0));
  };
  wake({.time = 1, .pid = 2}, 902, 903);
  wake({.time = 2, .pid = 3}, 903, 902);
  const std::vector<Field> fields = {{"args[0]->pr_lwpid"}};
  const ReadTrace trace = read_bytes(recording.file(), {{"sched", "", "", "wakeup"}}, fields);
  CHECK(lines_of(trace, fields) == Lines{"1 :2/2 wakeup 903", "2 :3/3 wakeup 2"});
  CHECK(has_notice(trace, "only by the host's id"));
}

TEST_CASE("perf.data: a process is created once, and exits with its last thread") {
  Recording recording;
  recording.add_cpu_clock();
  const auto newtask = recording.add_tracepoint("task", "task_newtask",
                                                {"pid_t pid;8;4;1", "u64 clone_flags;16;8;0"});
  const auto exit = recording.add_tracepoint("sched", "sched_process_exit", {"pid_t pid;8;4;1"});
  bool has_records = true;
  SUBCASE("from records, beside which the tracepoints are ignored") {}
  SUBCASE("from tracepoints alone") {
    perf_event_attr& attr = recording.attr(newtask - 1);
    attr.task = attr.comm = 0;
    has_records = false;
  }
  const auto fork = [&](const Where& parent, std::int32_t pid, std::int32_t tid) {
    recording.hit(newtask, parent, words({tid, pid == tid ? 0 : 0x1'0000}));
    if (has_records) {
      recording.fork(parent, pid, tid);
    }
  };
  const auto end = [&](const Where& where) {
    recording.hit(exit, where, pack(where.tid));
    if (has_records) {
      recording.exit(where);
    }
  };
  recording.comm({}, "sh");
  fork({.time = 1}, 200, 200);
  fork({.time = 2, .pid = 200}, 200, 201);
  end({.time = 3, .pid = 200});
  end({.time = 4, .pid = 200, .tid = 201});
  CHECK(fire(recording, {all("proc")}, {{"ppid"}, {"args[0]->pr_pid"}}) ==
        Lines{"1 sh/100 create - 200", "1 sh/100 lwp-create - -", "1 sh/200 start 100 -",
              "1 sh/200 lwp-start 100 -", "2 sh/200 lwp-create 100 -", "2 sh/201 lwp-start 100 -",
              "3 sh/200 lwp-exit 100 -", "4 sh/201 lwp-exit 100 -", "4 sh/201 exit 100 -"});
}

TEST_CASE("perf.data: tasks that were there before are not created") {
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  recording.fork({.pid = 1}, 100, 100);
  recording.comm({}, "server");
  recording.fork({}, 100, 101);
  recording.comm({.tid = 101}, "worker");
  recording.sample(clock, {.time = 5, .tid = 101});
  CHECK(fire(recording, {all("proc"), all("event")}, {{"ppid"}}) ==
        Lines{"5 worker/101 cpu-clock 1"});
}

TEST_CASE("perf.data: exec fires under the old name, and exec-success once under the new") {
  Recording recording;
  recording.add_cpu_clock();
  recording.comm({}, "sh");
  recording.comm({.time = 1}, "ls", PERF_RECORD_MISC_COMM_EXEC);
  const std::vector<Field> path = {{"args[0]", FieldType::string}};
  CHECK(fire(recording, {all("proc")}, path) == Lines{"1 ls/100 exec-success -"});

  const auto exec =
      recording.add_tracepoint("sched", "sched_process_exec", {"char filename[8];8;8;0"});
  recording.hit(exec, {.time = 2}, "/bin/ls");
  CHECK(fire(recording, {all("proc")}, path) ==
        Lines{"2 sh/100 exec /bin/ls", "2 ls/100 exec-success -"});
}

TEST_CASE("perf.data: a thread that execs takes its variables to the first tid") {
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  recording.fork({.time = 1}, 100, 101);
  recording.sample(clock, {.time = 2, .tid = 101});
  recording.exit({.time = 3});
  recording.comm({.time = 4}, "next", PERF_RECORD_MISC_COMM_EXEC);
  recording.exit({.time = 5});
  const ReadTrace trace = read_bytes(recording.file(), {all("event"), {"proc", "", "", "exit"}});
  REQUIRE(lines_of(trace) == Lines{"2 :101/101 cpu-clock", "5 next/100 exit"});
  CHECK(trace.firings[0].thread.slot == trace.firings[1].thread.slot);
}

TEST_CASE("perf.data: a thread's name outlives its exit, and its variables do not") {
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  recording.comm({}, "old");
  recording.comm({.pid = 1}, "init");
  recording.sample(clock, {.time = 1});
  recording.exit({.time = 2});
  recording.sample(clock, {.time = 3});
  recording.fork({.time = 4, .pid = 1}, 100, 100);
  recording.sample(clock, {.time = 5});
  recording.sample(clock, {.time = 6, .pid = 90, .tid = 100});
  const ReadTrace trace = read_bytes(recording.file(), {all("event")});
  REQUIRE(lines_of(trace) == Lines{"1 old/100 cpu-clock", "3 old/100 cpu-clock",
                                   "5 init/100 cpu-clock", "6 :100/100 cpu-clock"});
  CHECK(trace.retired_slots == std::vector{trace.firings[0].thread.slot,
                                           trace.firings[1].thread.slot,
                                           trace.firings[2].thread.slot});
}

TEST_CASE("perf.data: threads that have exited do not pile up") {
  Recording recording;
  recording.add_cpu_clock();
  for (std::int32_t pid = 1000; pid < 13'000; ++pid) {
    recording.exit({.time = static_cast<Time>(pid), .pid = pid});
  }
  CHECK(std::ranges::max(read_bytes(recording.file(), {}).retired_slots) < 10'000);
}

TEST_CASE("perf.data: sched_switch and the wakeups of a whole system") {
  Recording recording;
  const auto change = add_sched_switch(recording);
  const auto waking = add_wakeup(recording, "sched_waking");
  const auto wakeup = add_wakeup(recording, "sched_wakeup");
  recording.attr(change).context_switch = 1;
  recording.follow(-1);
  recording.comm({}, "a");
  recording.comm({.pid = 200}, "b");
  recording.hit(waking, {.time = 1}, pack(200, 5));
  recording.hit(wakeup, {.time = 2, .pid = 0, .cpu = 1}, pack(200, 0));
  recording.hit(change, {.time = 3}, switch_payload(100, runnable, 200));
  recording.kernel_record(PERF_RECORD_SWITCH_CPU_WIDE, {.time = 3}, pack(200, 200),
                          PERF_RECORD_MISC_SWITCH_OUT);
  recording.hit(change, {.time = 4, .pid = 200}, switch_payload(200, asleep, 0));
  CHECK(fire(recording, {all("sched")},
             {{"args[0]->pr_lwpid"},
              {"args[0]->pr_pri"},
              {"args[1]->pr_fname", FieldType::string},
              {"args[2]->cpu_id"}}) ==
        Lines{"1 a/100 wakeup 200 - b -", "2 swapper/0 enqueue 200 - b 0",
              "3 a/100 preempt - - - -", "3 a/100 enqueue 100 120 a 0",
              "3 a/100 off-cpu 200 110 b -", "3 b/200 dequeue 200 110 b 0",
              "3 b/200 on-cpu - - - -", "4 b/200 sleep - - - -", "4 b/200 off-cpu 0 110 swapper -",
              "4 swapper/0 on-cpu - - - -"});
}

TEST_CASE("perf.data: a thread's last off-cpu still has its name and variables") {
  Recording recording;
  const auto change = add_sched_switch(recording);
  recording.follow(-1);
  recording.comm({}, "brief");
  recording.hit(change, {.time = 1, .pid = 0}, switch_payload(0, runnable, 100));
  recording.exit({.time = 2});
  recording.hit(change, {.time = 3, .pid = -1}, switch_payload(100, zombie, 300));
  const ReadTrace trace = read_bytes(recording.file(), {all("sched")});
  REQUIRE(lines_of(trace) == Lines{"1 swapper/0 off-cpu", "1 brief/100 on-cpu",
                                   "3 brief/100 off-cpu", "3 next/300 on-cpu"});
  CHECK(trace.firings[1].thread.slot == trace.firings[2].thread.slot);
  CHECK(trace.retired_slots == std::vector{trace.firings[2].thread.slot});
}

TEST_CASE("perf.data: for chosen tasks, only switch records give on-cpu") {
  Recording recording;
  const auto change = add_sched_switch(recording);
  recording.follow(100);
  recording.hit(change, {.time = 1}, switch_payload(100, runnable, 200));
  CHECK(offered(recording, "sched") == Lines{"off-cpu", "preempt", "sleep"});
  CHECK(fire(recording, {all("sched")}) == Lines{"1 :100/100 preempt", "1 :100/100 off-cpu"});

  recording.attr(change).context_switch = 1;
  recording.kernel_record(PERF_RECORD_SWITCH, {.time = 2}, "",
                          PERF_RECORD_MISC_SWITCH_OUT | PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);
  recording.kernel_record(PERF_RECORD_SWITCH, {.time = 3}, "");
  CHECK(fire(recording, {all("sched")}) ==
        Lines{"2 :100/100 preempt", "2 :100/100 off-cpu", "3 :100/100 on-cpu"});
}

TEST_CASE("perf.data: wakeups of chosen tasks are said to be incomplete") {
  Recording recording;
  add_wakeup(recording, "sched_waking");
  recording.follow(100);
  CHECK(has_notice(read_bytes(recording.file(), {all("sched")}), "wakeups"));
  CHECK(read_bytes(recording.file(), {all("proc")}).report.notices().empty());
}

TEST_CASE("perf.data: only probes with facts behind them are offered") {
  Recording recording;
  recording.add_cpu_clock();
  CHECK(offered(recording, "sched").empty());
  CHECK(offered(recording, "syscall").empty());
  CHECK(offered(recording, "proc") ==
        Lines{"create", "exec-success", "exit", "lwp-create", "lwp-exit", "lwp-start", "start"});
}

}  // namespace
}  // namespace dtq::test
