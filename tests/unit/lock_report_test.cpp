// scripts/lock_report.d, on traces whose every figure can be worked out by hand.
#include <doctest/doctest.h>

#include "driver/session/session.h"
#include "recording/made_trace.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

constexpr Time microsecond = 1000;

// It lasts a millisecond. Thread 1 runs on CPU 0 and thread 2 on CPU 1, each for half of the time.
class LockTrace {
 public:
  struct Lock {
    Word address;
    std::string name;
  };

  LockTrace() { trace_.end = 1000 * microsecond; }

  void add(Time time, std::int32_t tid, const std::string& function, const std::string& probe,
           const Lock& lock, const std::string& caller = "", Word arg1 = 0) {
    add_event(time, tid, {"plockstat", "libc.so.6", "pthread_" + function, probe}, lock.address,
              arg1)
        .fields.insert({{"args->name", lock.name}, {"args->caller", "app`" + caller}});
  }

  void add_kernel_wait(Time time, const std::string& probe, Time length) {
    add_event(time, 1, {"lockstat", "vmlinux", "", probe}, 0xabc0,
              static_cast<Word>(length * microsecond))
        .fields["stack"] = "vmlinux`mutex_lock+0x1\nvmlinux`pipe_read+0x2\nvmlinux`vfs_read+0x3\n";
  }

  std::string report(std::vector<std::string> parameters) const {
    const TemporaryFolder folder;
    const StopRequest stop;
    record_trace(trace_, folder.path() / "locks.dtq");
    Session session({.traces = {folder.path() / "locks.dtq"}}, stop,
                    [](Severity /*severity*/, std::string_view text) { FAIL_CHECK(text); });
    session.compile(
        {.scripts = {{"lock_report.d", read_file(source_path("scripts/lock_report.d"))}},
         .macro_arguments = std::move(parameters)});
    OutputFile output(folder.path() / "output");
    session.run({output});
    return read_file(folder.path() / "output");
  }

 private:
  MadeEvent& add_event(Time time, std::int32_t tid, const ProbeName& probe, Word arg0, Word arg1) {
    return trace_.events.emplace_back(
        MadeEvent{probe,
                  time * microsecond,
                  7,
                  tid,
                  "app",
                  {{"arg0", arg0},
                   {"arg1", arg1},
                   {"cpu", Word{tid - 1}},
                   {"vtimestamp", static_cast<Word>(time * microsecond / 2)}}});
  }

  MadeTrace trace_;
};

std::string flags(const std::string& report) {
  std::string found;
  for (const std::string figure : {"miss probability", "cross-section"}) {
    found += report.find("PROBLEM: the " + figure) != std::string::npos ? figure : "";
  }
  return found;
}

// 100 attempts, of which the first `misses` block for a microsecond.
std::string report_of_100(int misses, Time first_holds, const std::string& parameter = "busy=100") {
  const LockTrace::Lock lock = {0x1000, "app`queue"};
  LockTrace trace;
  for (Time i = 0; i < 100; ++i) {
    if (std::cmp_less(i, misses)) {
      trace.add(i * 10, 1, "mutex_lock", "mutex-block", lock);
      trace.add((i * 10) + 1, 1, "mutex_lock", "mutex-blocked", lock, "", 1);
    }
    trace.add((i * 10) + 1, 1, "mutex_lock", "mutex-acquire", lock);
    trace.add((i * 10) + 1 + (i < 5 ? first_holds : 0) + (i >= 10 ? 2 : 0), 1, "mutex_unlock",
              "mutex-release", lock);
  }
  return trace.report({parameter});
}

}  // namespace

TEST_CASE("lock_report: every figure") {
  const LockTrace::Lock queue = {0x1000, "app`queue"};
  const LockTrace::Lock index = {0x2000, "app`index"};
  const LockTrace::Lock spin = {0x5000, "0x5000"};
  LockTrace trace;
  trace.add(0, 1, "mutex_lock", "mutex-acquire", queue, "put");
  trace.add(50, 2, "rwlock_rdlock", "rw-acquire", index, "get");
  trace.add(60, 2, "rwlock_rdlock", "rw-acquire", index, "again");
  trace.add(70, 2, "rwlock_unlock", "rw-release", index);
  trace.add(100, 2, "mutex_lock", "mutex-block", queue, "get");
  trace.add(300, 1, "mutex_unlock", "mutex-release", queue);
  trace.add(310, 2, "mutex_lock", "mutex-blocked", queue, "get", 1);
  trace.add(310, 2, "mutex_lock", "mutex-acquire", queue, "get");
  trace.add(320, 1, "mutex_trylock", "mutex-busy", queue, "poll");
  trace.add(400, 2, "cond_wait", "mutex-release", queue, "wait");
  trace.add_kernel_wait(590, "adaptive-spin", 40);
  trace.add_kernel_wait(590, "adaptive-block", 220);
  trace.add(600, 2, "cond_wait", "mutex-acquire", queue, "wait");
  trace.add(620, 2, "mutex_unlock", "mutex-release", queue);
  trace.add(650, 2, "rwlock_unlock", "rw-release", index);
  trace.add(700, 1, "spin_lock", "mutex-spin", spin, "count");
  trace.add(720, 1, "spin_lock", "mutex-spun", spin, "count", 1);
  trace.add(720, 1, "spin_lock", "mutex-acquire", spin, "count");
  trace.add(730, 1, "spin_unlock", "mutex-release", spin);
  trace.add(740, 1, "spin_unlock", "mutex-release", spin);
  trace.add(800, 1, "mutex_lock", "mutex-acquire", queue, "put");
  trace.add(850, 2, "rwlock_wrlock", "rw-acquire", index, "set", 1);
  trace.add(900, 2, "mutex_lock", "mutex-block", queue, "set");
  CHECK(trace.report({"busy=2", "frames=2"}) ==
        R"(ELAPSED  CPUS  USER LOCKS  KERNEL LOCKS WAITED FOR
 1.00ms     2           3                        1
Releases of a lock that the thread was not seen to take: 1.

By CPU and type
CPU  TYPE            HELD  HELD ON CPU  BLOCKED  BLOCKED ON CPU    SPUN  SPUN ON CPU
  0  kernel mutex       -            -    220us               -  40.0us            -
  0  mutex          300us        150us      0ns             0ns     0ns          0ns
  0  spin          10.0us       5.00us      0ns             0ns  20.0us       10.0us
  1  mutex          110us       55.0us    210us           105us     0ns          0ns
  1  read           600us        300us      0ns             0ns     0ns          0ns

User locks, by the time waited
ATTEMPTS  MISSES  FAILED TRIES  MISSED  CROSS-SECTION  PROBLEM                PID  NAME  LOCK
       5       3             1   60.0%          31.0%  misses, cross-section    7  app   app`queue
       1       1             0  100.0%           1.5%  -                        7  app   0x5000
       3       0             0    0.0%          30.0%  cross-section            7  app   app`index
PROBLEM: the miss probability is over 5%.
PROBLEM: the cross-section is over 10.0%.

Their holds and waits
COUNT   TOTAL    MEAN     MAX  ON CPU  CROSS-SECTION  STATE    PID  LOCK
    3   410us   137us   300us   205us          20.5%  held       7  app`queue
    1   210us   210us   210us   105us          10.5%  blocked    7  app`queue
    1  10.0us  10.0us  10.0us  5.00us           0.5%  held       7  0x5000
    1  20.0us  20.0us  20.0us  10.0us           1.0%  spun       7  0x5000
    1   600us   600us   600us   300us          30.0%  held       7  app`index

Their callers
ATTEMPTS  MISSED    HELD  BLOCKED    SPUN  CROSS-SECTION  TYPE   PID  LOCK       CALLER
       1  100.0%  90.0us    210us     0ns          15.0%  mutex    7  app`queue  app`get
       2    0.0%   300us      0ns     0ns          15.0%  mutex    7  app`queue  app`put
       1  100.0%     0ns      0ns     0ns           0.0%  mutex    7  app`queue  app`set
       1  100.0%     0ns      0ns     0ns           0.0%  mutex    7  app`queue  app`poll
       0       -  20.0us      0ns     0ns           1.0%  mutex    7  app`queue  app`wait
       1  100.0%  10.0us      0ns  20.0us           1.5%  spin     7  0x5000     app`count
       1    0.0%     0ns      0ns     0ns           0.0%  write    7  app`index  app`set
       1    0.0%   600us      0ns     0ns          30.0%  read     7  app`index  app`get
       1    0.0%     0ns      0ns     0ns           0.0%  read     7  app`index  app`again

Their waits by threads that held other locks
BLOCKS  BLOCKED  PID  LOCK       WHILE HOLDING
     1    210us    7  app`queue  app`index

Kernel locks, by the time waited
COUNT   TOTAL    MEAN     MAX  CROSS-SECTION  STATE    PROBLEM        TYPE          LOCK
    1   220us   220us   220us          11.0%  blocked  cross-section  kernel mutex  0xabc0
    1  40.0us  40.0us  40.0us           2.0%  spun     cross-section  kernel mutex  0xabc0
PROBLEM: the cross-section is over 10.0%.

Their stacks
COUNT   TOTAL  STATE    LOCK
    1   220us  blocked  0xabc0
    vmlinux`mutex_lock+0x1
    vmlinux`pipe_read+0x2
    1  40.0us  spun     0xabc0
    vmlinux`mutex_lock+0x1
    vmlinux`pipe_read+0x2

Unfinished at the end, and so not in the times above
THREADS  STATE       PID  LOCK       CALLER   WHILE HOLDING
      1  held          7  app`index  app`set  -
      1  waited for    7  app`queue  app`set  app`index
      1  held          7  app`queue  app`put  -

)");
}

// The holds take 180 us in all, and five times `first_holds` more.
TEST_CASE("lock_report: a busy lock is flagged above each threshold, and not at it") {
  CHECK(flags(report_of_100(5, 3)) == "");
  CHECK(flags(report_of_100(6, 0, "top=0")) == "miss probability");
  CHECK(flags(report_of_100(1, 4)) == "cross-section");
  CHECK(flags(report_of_100(6, 4, "busy=101")) == "");
}

}  // namespace dtq::test
