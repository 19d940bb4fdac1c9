#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "firings.h"
#include "runtime/base/error.h"
#include "tests/support/files.h"
#include "tests/support/truncation.h"

namespace dtq::test {
namespace {

std::string line(std::string_view text, int microseconds = 0) {
  return fmt::format("  app-7  [001] ....  5.{:06}: {}\n", microseconds, text);
}

std::string fields_in(std::string_view text, const std::vector<std::string>& fields) {
  const std::string firing = firings_of(read_content(line(text), "event", fields));
  return firing.substr(firing.find("7/7") + 3);
}

TEST_CASE("ftrace: every layout of the columns gives the same event") {
  for (const char* columns : {
           "   a-1 b [2]-7     [001]  5.000250:",
           "   a-1 b [2]-7     [001] d..2  5.000250:",
           "   a-1 b [2]-7     [001] dNh2.  5.000250000:",
           "   a-1 b [2]-7     (      7) [001] d..2.  5.000250:",
           "   a-1 b [2]-7     (-----) [001] ....  5.000250:",
           "a-1 b [2]-7       1d..2. 5000250us+:",
           "a-1 b [2]-7       1d..2. 5.000250:",
           "inst:        a-1 b [2]-7   [001]  5.000250: (+12)",
       }) {
    CAPTURE(columns);
    const ReadTrace trace = read_content(fmt::format("{} cpu_idle: state=1\n", columns), "event",
                                         {"cpu", "args->state"});
    CHECK(firings_of(trace) == "power:cpu_idle a-1 b [2] 7/7 state=1 cpu=1\n");
    CHECK(trace.origin == 5'000'250'000);
  }
}

TEST_CASE("ftrace: each spelling of sched_switch gives the kernel's fields") {
  for (const char* text : {
           "prev_comm=app prev_pid=7 prev_prio=120 prev_state=D ==> next_comm=x:1 [2] y=z "
           "next_pid=9 next_prio=-1",
           "app:7 [120] D ==> x:1 [2] y=z:9 [-1]",
       }) {
    CHECK(firings_of(read_content(line(fmt::format("sched_switch: {}", text)), "sched,event",
                                  {"args->prev_state", "args->next_prio"})) ==
          "sched:sched_switch app 7/7 next_prio=-1 prev_state=2\n"
          "sleep app 7/7\n"
          "off-cpu app 7/7\n"
          "on-cpu x:1 [2] y=z 9/9\n");
  }
  CHECK(firings_of(read_content(line("sched_switch: prev_comm=app prev_pid=7 prev_prio=120 "
                                     "prev_state=4096 next_comm=7 next_pid=9 next_prio=120"),
                                "sched")) == "preempt app 7/7\noff-cpu app 7/7\non-cpu 7 9/9\n");
}

TEST_CASE("ftrace: a known tracepoint has the fields that its text renames or disguises") {
  CHECK(fields_in("sched_wakeup: a:b:12 [98] success=1 CPU:003",
                  {"$args->comm", "args->pid", "args->target_cpu"}) ==
        " comm=\"a:b\" pid=12 target_cpu=3\n");
  CHECK(fields_in("task_newtask: pid=8 comm=app clone_flags=4100 oom_score_adj=0",
                  {"args->clone_flags", "args->oom_score_adj"}) ==
        " clone_flags=16640 oom_score_adj=0\n");
  CHECK(fields_in("sched_process_fork: comm=app pid=7 child_comm=app child_pid=8",
                  {"args->parent_pid", "arg3"}) == " arg3=8 parent_pid=7\n");
  CHECK(fields_in("signal_generate: sig=17 errno=0 code=1 comm=sh pid=3 grp=1 res=2",
                  {"args->group", "args->result"}) == " group=1 result=2\n");
  for (const char* priority : {"", "be,0,4 "}) {
    CHECK(fields_in(fmt::format("block_rq_issue: 8,16 WS 512 () 99 + 1 {}[a [b]]", priority),
                    {"args->dev", "args->sector", "$args->rwbs", "$args->comm"}) ==
          " comm=\"a [b]\" dev=8388624 rwbs=\"WS\" sector=99\n");
  }
  CHECK(fields_in("irq_handler_exit: irq=3 ret=handled", {"args->ret"}) == " ret=1\n");
  CHECK(fields_in("contention_begin: 0000000000000100 (flags=SPIN|MUTEX)",
                  {"args->lock_addr", "args->flags"}) == " flags=33 lock_addr=256\n");
}

TEST_CASE("ftrace: fields are found in the text of other events") {
  CHECK(fields_in("e: name=12 path=a b runtime=320 [ns] cpu=007 p=00000000000000ff q=0x10 [k=V]",
                  {"$args->name", "$args->path", "args->runtime", "args->cpu", "args->p", "args->q",
                   "$args->k"}) ==
        " cpu=7 k=\"V\" name=\"12\" p=255 path=\"a b\" q=16 runtime=320\n");
  CHECK(fields_in("e: dev 8,1 ino 58 mode 0644", {"args->dev", "args->ino", "args->mode"}) ==
        " dev=8388609 ino=58 mode=420\n");
  CHECK(fields_in("e: dev = (0,5), len = -64", {"args->dev", "args->len"}) == " dev=5 len=-64\n");
  CHECK(fields_in("e: (f+0x0/0x20) s=\"a b=c\" n=1", {"$args->s", "args->n", "$args->b"}) ==
        " n=1 s=\"a b=c\"\n");
  CHECK(fields_in("e: this is prose", {"$args->this", "$args->trace"}) ==
        " trace=\"this is prose\"\n");
  CHECK(fields_in("f+0x4/0x20 <-g", {"$args->ip", "$args->parent_ip"}) ==
        " ip=\"f\" parent_ip=\"g\"\n");
}

TEST_CASE("ftrace: a field that comes late or changes its type is right in every event") {
  const std::string text = line("e: a=1 b=007") + line("e: c=3 b=x") + line("e: a=2");
  CHECK(firings_of(read_content(text, "event", {"args->a", "$args->b", "args->c"})) ==
        "e app 7/7 a=1 b=\"007\"\n"
        "e app 7/7 b=\"x\" c=3\n"
        "e app 7/7 a=2\n");
}

TEST_CASE("ftrace: the numbers of a call are read as its kernel wrote them") {
  const std::vector<std::string> fields = {"arg0", "arg2", "errno"};
  CHECK(firings_of(read_content(line("sys_newfstat(fd: 10, statbuf: 7ffe0000ab, x: a)") +
                                    line("sys_newfstat -> 0xfffffffe"),
                                "syscall", fields)) ==
        "fstat:entry app 7/7 arg0=16 arg2=10 errno=0\n"
        "fstat:return app 7/7 arg0=4294967294 arg2=0 errno=0\n");
  CHECK(firings_of(read_content(line("sys_close(fd: 3)") + line("sys_close -> 0xfffffff7"),
                                "syscall:return", fields)) ==
        "close:return app 7/7 arg0=-1 arg2=0 errno=9\n");

  const ReadTrace recent = read_content(
      line(R"(sys_openat(dfd: 10, filename: 4096 "a", b", flags: O_WRONLY|O_CREAT, mode: 0644))") +
          line("sys_write(fd: 1, buf: 0x2000 (22:0a) \"\".\", count: 2)") +
          line("sys_futex(uaddr: 0x10 (1), cmd=FUTEX_WAIT, val: 1)"),
      "syscall", {"arg0", "arg2", "arg3"});
  CHECK(firings_of(recent) ==
        "openat:entry app 7/7 arg0=10 arg2=65 arg3=420\n"
        "write:entry app 7/7 arg0=1 arg2=2 arg3=0\n"
        "futex:entry app 7/7 arg0=16\n");
  CHECK(recent.firings[0].memory.at(4096) == std::string("a\", b\0", 6));
  CHECK(recent.firings[1].memory.at(0x2000) == "\"\n");
}

TEST_CASE("ftrace: raw calls are named for the given architecture, and each call fires once") {
  const std::string text = line("sys_enter: NR 56 (1, 2, 3, 4, 5, 6)") +
                           line("sys_openat(dfd: 1, filename: 0x2 \"f\")") +
                           line("sys_exit: NR 56 = 3") + line("sys_openat -> 0x3");
  CHECK(firings_of(read_content(text, "syscall", {}, {.machine = "aarch64"})) ==
        "openat:entry app 7/7\nopenat:return app 7/7\n");
}

TEST_CASE("ftrace: a task has the name of the time, not the last one that the kernel saved") {
  const std::string text =
      "  cat-8 [000] 1.000001: e: x\n"
      "<...>-9 [001] 1.000002: e: x\n"
      "  cat-8 [000] 1.000003: task_rename: pid=8 oldcomm=sh newcomm=cat oom_score_adj=0\n"
      "<...>-9 [001] 1.000004: sched_process_exit: comm=late pid=9 prio=120\n"
      "  cat-8 [000] 1.000005: e: x\n";
  CHECK(firings_of(read_content(text, "event:e")) == "e sh 8/8\ne late 9/9\ne cat 8/8\n");
}

TEST_CASE("ftrace: a thread has one pid from its first on-cpu, whether or not it is told") {
  const std::string text =
      "a-7 (6) [0] 1.000001: sched_switch: a:7 [120] S ==> b:8 [120]\n"
      "b-8 (-) [0] 1.000002: sched_switch: b:8 [120] S ==> c:9 [120]\n"
      "c-9 (6) [0] 1.000003: e: x\n";
  CHECK(firings_of(read_content(text, "sched:on-cpu")) == "on-cpu b 8/8\non-cpu c 6/9\n");
}

TEST_CASE("ftrace: a stack goes to its own event, past those of other CPUs") {
  const ReadTrace trace =
      read_path(trace_path("system.ftrace"), "sched:sleep,lockstat", {"$stack", "$ustack"});
  REQUIRE(trace.firings.size() == 2);
  CHECK(trace.firings[0].strings.at("stack") ==
        "vmlinux`__schedule+0x3a1\nvmlinux`io_schedule\next4`ext4_file_read_iter+0x5b\n");
  CHECK(trace.firings[0].strings.at("ustack") == "libc.so.6`0xf8350\n0x55d66e6f0424\n");
  CHECK(trace.firings[1].strings.at("stack") == "[unknown]\n");
}

TEST_CASE("ftrace: the providers of devices, interrupts, faults and spans fire") {
  CHECK(firings_of(read_path(trace_path("system.ftrace"), "io,intr,vminfo,span",
                             {"args[0]->duration", "args->value"})) ==
        "atrace:draw frame:entry Web Content 100/101\n"
        "start Web Content 100/101\n"
        "hard:virtio0_req.0:entry swapper 0/0\n"
        "hard:virtio0_req.0:return swapper 0/0\n"
        "soft:BLOCK:entry swapper 0/0\n"
        "done swapper 0/0\n"
        "soft:BLOCK:return swapper 0/0\n"
        "as_fault Web Content 100/101\n"
        "atrace:frames:counter Web Content 100/101 value=7\n"
        "atrace:load:begin Web Content 100/101\n"
        "atrace:draw frame:return Web Content 100/101 args[0]->duration=590000\n"
        "atrace:load:end main 100/100 args[0]->duration=110000\n");
}

TEST_CASE("ftrace: lines are sorted by time, also past the memory limit") {
  std::string text;
  for (int i = 3000; i > 0; --i) {
    text += line(fmt::format("e: n={}", i), i);
  }
  const ReadTrace trace = read_content(text, "event", {"args->n"}, {.sort_memory = 4096});
  REQUIRE(trace.firings.size() == 3000);
  CHECK(std::ranges::is_sorted(trace.firings, {},
                               [](const Firing& firing) { return firing.integers.at("args->n"); }));
  CHECK(losses_of(trace).empty());
}

TEST_CASE("ftrace: a long file is sorted whole if it is out of order, and else shows its end too") {
  constexpr int count = 120'000;
  std::array<std::string, 2> halves;
  for (int i = 0; i < count; ++i) {
    halves[2 * i / count] += line(fmt::format("e: n={} {:100}.", i, ""), i);
  }
  const ReadTrace swapped = read_content(halves[1] + halves[0], "event");
  CHECK(swapped.firings.size() == count);
  CHECK(losses_of(swapped).empty());

  const std::string text = halves[0] + halves[1] + line("last: m=1", count);
  CHECK(firings_of(read_content(text, "event:last", {"args->m"})) == "last app 7/7 m=1\n");
  CHECK(read_content(text, "event").firings.size() == count + 1);
  CHECK(losses_of(read_content(text + line("e: n=0"), "event")).ends_with("1 event fired late\n"));
}

TEST_CASE("ftrace: every loss is reported") {
  const ReadTrace trace = read_content(
      "# tracer: nop\n# entries-in-buffer/entries-written: 10/25   #P:2\n" + line("e: x") +
          "CPU:1 [LOST 4 EVENTS]\nCPU:0 [3 EVENTS DROPPED]\nCPU:0 [EVENTS DROPPED]\nnoise\n" +
          line(std::string(40'000, 'x')) + line("sched_switch: prev_comm=app prev_pid=7") +
          "  app-",
      "sched");
  CHECK(trace.firings.empty());
  CHECK(losses_of(trace) ==
        "line 2: the ring buffer was full, and the oldest were overwritten; 15 events lost\n"
        "line 4: the ring buffer was full; 7 events lost\n"
        "line 6: the ring buffer overflowed; an unknown number of events lost\n"
        "line 7: a line that is no event; 1 record skipped\n"
        "line 8: a line of over 32 KiB; 1 record skipped\n"
        "line 10: it ends in the middle of a line; 1 record skipped\n"
        "a sched_switch without all its fields fired only event:::; 1 record skipped\n");
}

TEST_CASE("ftrace: a systrace page gives the events within it") {
  const std::string head = "<!DOCTYPE html>\n<title>Android System Trace</title>\n" + line("js: x");
  for (const std::string& data : {
           "<script class=\"trace-data\">\n# tracer: nop\n" + line("e: n=1") + "</script>\n",
           std::string(
               "var linuxPerfData = \"\\\n# tracer: nop\\n\\\n a-7 [0] 5.000000: e: n=1\\n\";\n"),
       }) {
    const ReadTrace trace = read_content(head + data + "</html>\n", "event", {"args->n"});
    REQUIRE(trace.firings.size() == 1);
    CHECK(trace.firings[0].integers.at("args->n") == 1);
    CHECK(losses_of(trace).empty());
  }
}

TEST_CASE("ftrace: what it cannot read is refused with the way out") {
  CHECK_THROWS_WITH_AS(read_content("# tracer: function_graph\n 0)   0.5 us | f();\n", "event"),
                       doctest::Contains("trace-cmd report"), Error);
  CHECK_THROWS_WITH_AS(read_content("# tracer: nop\r#\r", "event"), doctest::Contains("CR alone"),
                       Error);
  CHECK_THROWS_WITH_AS(read_content("TRACE:\nx\x9c...", "event"), doctest::Contains("without -z"),
                       Error);
}

TEST_CASE("ftrace: a text cut at any byte gives its whole lines and tells of the cut") {
  const std::string text =
      "# tracer: nop\n" + line("sched_switch: a:7 [120] D ==> b:9 [120]") + line("<stack trace>") +
      " => f+0x1/0x2 [m]\n" + line("block_rq_issue: 8,16 R 512 () 99 + 1 [a]") +
      line("tracing_mark_write: B|7|x") + "b-9 (  9) [000] 5.000001: e: s=\"a b\" n=1 [ns]\n" +
      line("sys_open(name: 0x10 \"f\")");
  std::size_t events_in_longer = 6;
  read_every_prefix(
      text, {{"stack", FieldType::string}, {"args->next_pid"}, {"arg2"}},
      [&](std::size_t size, const ReadTrace& trace) {
        const auto events = static_cast<std::size_t>(std::ranges::count(
            trace.firings, "event", [](const Firing& f) { return f.probe.provider; }));
        CHECK(events_in_longer - events <= (size == text.size() ? 0 : 1));
        events_in_longer = events;
        const bool is_told =
            !trace.report.losses().empty() ||
            std::ranges::count(trace.report.notices(), "no-line-end", &Notice::code) > 0;
        CHECK(is_told == (text[size - 1] != '\n'));
      });
  CHECK(events_in_longer == 0);
}

}  // namespace
}  // namespace dtq::test
