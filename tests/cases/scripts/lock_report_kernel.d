// The kernel's contention events: a mutex is spun on for 10 us and slept on for 190, and a spinlock
// is waited for twice, for 20 and 30 us. Two CPUs have 1 ms each.
// run: dtq -s lock_report -r contention.ftrace
// run: dtq -s lock_report -r long.strace 2>&1 | head -1 | sed 's/.*error: //'
// stdout: Elapsed: 1.00ms. CPUs: 2. User locks: not traced. Kernel locks waited for: 2.
// stdout:
// stdout: CPU  TYPE                 HELD   ON CPU  BLOCKED   ON CPU     SPUN   ON CPU
// stdout:   0  kernel mutex            -        -    190us        -   10.0us        -
// stdout:   1  kernel spinlock         -        -      0ns        -   50.0us        -
// stdout:
// stdout: kernel mutex at 0xc0ffee10
// stdout:       COUNT    TOTAL     MEAN      MAX CROSS-SECTION  STATE
// stdout:           1    190us    190us    190us          9.5%  blocked
// stdout:           1   10.0us   10.0us   10.0us          0.5%  spun
// stdout:
// stdout: kernel spinlock at 0xc0ffee80
// stdout:       COUNT    TOTAL     MEAN      MAX CROSS-SECTION  STATE
// stdout:           2   50.0us   25.0us   30.0us          2.5%  spun
// stdout:
// stdout: `plockstat:::mutex-acquire` matches no probe in this strace log
