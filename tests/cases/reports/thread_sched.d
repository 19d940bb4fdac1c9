// Each line is a switch or the exit in the trace.
// run: dtq -s thread_sched -r two_cpus.ftrace process=100
// run: dtq -s thread_sched -r three_faults.perf_script
// stdout:       AT   AFTER  TID  CPU  NAME    EVENT
// stdout: 0.000000       -  100    0  app     started
// stdout: 0.004000       -  101    1  worker  started
// stdout: 0.016000  16.0ms  100    0  app     sleeping on a user-level lock in futex
// stdout: 0.024000  20.0ms  101    1  worker  preempted
// stdout: 0.024000  8.00ms  100    1  app     migrated from CPU 0
// stdout: 0.029000  5.00ms  100    1  app     exited
// stdout: 0.030000  6.00ms  101    0  worker  migrated from CPU 1
// stdout:
// stdout: TID  NAME    RUNS  PREEMPTED  SLEEPS  CPU MOVES  NODE MOVES
// stdout: 100  app        2          0       1          1           -
// stdout: 101  worker     2          1       0          1           -
// stdout: Not recorded: the creation of threads.
// stdout: Not recorded: user stacks.
// stdout:
// stdout:       AT   AFTER  TID  CPU  NAME  EVENT
// stdout: 0.000000       -  100    0  app   started
// stdout: 0.007000  7.00ms  100    0  app   sleeping
// stdout:     app`scan+0x8
// stdout:     app`main+0x8
// stdout: 0.017000  10.0ms  100    0  app   restarted on the same CPU
// stdout: 0.019000  2.00ms  100    0  app   sleeping
// stdout:     app`wait_for_input+0x8
// stdout:     app`main+0x8
// stdout:
// stdout: TID  NAME  RUNS  PREEMPTED  SLEEPS  CPU MOVES  NODE MOVES
// stdout: 100  app      2          0       2          0           -
// stdout: Not recorded: the creation of threads.
// stdout: Not recorded: calls of futex, so what a thread sleeps on is not known.
// stdout:
