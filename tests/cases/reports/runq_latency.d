// worker waits from its wakeup at 1 to 4, and from its preemption at 24 to 30; app from 21 to 24.
// run: dtq -s runq_latency -r two_cpus.ftrace threshold=5ms
// run: grep -v sched_wakeup two_cpus.ftrace | dtq -s runq_latency -r - | grep -v '|'
// stdout:       AT  NAME    TID  WAITED
// stdout: 0.030000  worker  101  6.00ms
// stdout:
// stdout: NAME    WAITS   TOTAL    MEAN  MEDIAN     P99     MAX
// stdout: worker      2  9.00ms  4.50ms  3.00ms  6.00ms  6.00ms
// stdout: app         1  3.00ms  3.00ms  3.00ms  3.00ms  3.00ms
// stdout: Dispatches whose wait began unseen, and which are left out: 2
// stdout:
// stdout:   microseconds                                      $
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:             1024 |                                         0        $
// stdout:             2048 |@@@@@@@@@@@@@@@@@@@@@@@@@@@              2        $
// stdout:             4096 |@@@@@@@@@@@@@                            1        $
// stdout:             8192 |                                         0        $
// stdout:
// stdout:
// stdout: NAME    WAITS   TOTAL    MEAN  MEDIAN     P99     MAX
// stdout: worker      1  6.00ms  6.00ms  6.00ms  6.00ms  6.00ms
// stdout: Not recorded: wakeups, so only waits after a preemption are measured.
// stdout: Dispatches whose wait began unseen, and which are left out: 4
// stdout:
// stdout:   microseconds                                      $
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:
// stdout:
