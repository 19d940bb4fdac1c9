// The kernel's contention events: a mutex is spun on for 10 us and slept on for 190, and a spinlock
// is waited for twice, for 20 and 30 us. Two CPUs have 1 ms each.
// run: dtq -s lock_report -r contention.ftrace
// run: dtq -s lock_report -r long.strace 2>&1 | head -1 | sed 's/.*error: //'
// stdout: ELAPSED  CPUS  USER LOCKS  KERNEL LOCKS WAITED FOR
// stdout:  1.00ms     2           -                        2
// stdout: Not traced: user locks.
// stdout:
// stdout: By CPU and type
// stdout: CPU  TYPE             HELD  HELD ON CPU  BLOCKED  BLOCKED ON CPU    SPUN  SPUN ON CPU
// stdout:   0  kernel mutex        -            -    190us               -  10.0us            -
// stdout:   1  kernel spinlock     -            -      0ns               -  50.0us            -
// stdout:
// stdout: Kernel locks, by the time waited
// stdout: COUNT   TOTAL    MEAN     MAX  CROSS-SECTION  STATE    PROBLEM  TYPE             LOCK
// stdout:     1   190us   190us   190us           9.5%  blocked  -        kernel mutex     0xc0ffee10
// stdout:     1  10.0us  10.0us  10.0us           0.5%  spun     -        kernel mutex     0xc0ffee10
// stdout:     2  50.0us  25.0us  30.0us           2.5%  spun     -        kernel spinlock  0xc0ffee80
// stdout:
// stdout: `plockstat:::mutex-acquire` matches no probe in this strace log
