// app has 8 of its 29 ms in its own code, 13 in calls, 5 on a futex and 3 in the run queue. worker
// has 29 of 36, 1 and 6. In the second trace, faults take 1 + 1 + 13 of 20 ms.
// run: dtq -s microstates -r two_cpus.ftrace
// run: dtq -s microstates -r three_faults.perf_script
// stdout: PID  TID  NAME           TIME    USR    SYS    UNK  FLT    LCK    SLP    LAT  VCX  ICX  SCL  SIG
// stdout: 100  101  worker       36.0ms  80.6%   2.8%   0.0%    -   0.0%   0.0%  16.7%    0    1    1    -
// stdout: 100  100  app          29.0ms  27.6%  44.8%   0.0%    -  17.2%   0.0%  10.3%    1    0    3    -
// stdout:   7    7  kworker/1:0  40.0ms   0.0%   0.0%  10.0%    -   0.0%  90.0%   0.0%    1    0    0    -
// stdout: Not recorded: the ends of page faults, so their time is in the other columns.
// stdout:
// stdout: PID  TID  NAME    TIME  USR  SYS    UNK    FLT  LCK   SLP   LAT  VCX  ICX  SCL  SIG
// stdout: 100  100  app   20.0ms    -    -  20.0%  75.0%    -  5.0%  0.0%    2    0    -    -
// stdout: Not recorded: system calls, so time on a CPU is UNK.
// stdout: Not recorded: calls of futex, so waits for locks are in SLP.
// stdout: Not recorded: wakeups, so the wait for a CPU after a sleep is not in LAT.
// stdout:
