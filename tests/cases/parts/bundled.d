// These bundled scripts add up their traces. Each has a process 10, and they count as two.
// run: dtq -s count_syscalls --each ../scripts/long.strace ../scripts/untimed.strace top=3
// run: dtq -s summary --each ../scripts/long.strace ../scripts/untimed.strace top=2
// run: dtq -s syscall_time --each ../reports/two_cpus.ftrace ../reports/two_cpus.ftrace call=futex threshold=7ms | grep -v '|'
// run: dtq -Z -s syscall_time --each ../reports/two_cpus.ftrace ../scripts/long.strace threshold=1s | grep -v '|'
// stdout: PID  NAME  SYSCALL  CALLS
// stdout:  10  app   getpid      10
// stdout:  10  app   close        8
// stdout:  10  app   dup          6
// stdout:
// stdout: Traces: 2
// stdout:
// stdout: Totals (process_tree):
// stdout: TRACES  PROCESSES  THREADS  FORKS  EXECS  EXITS  CALLS  OTHER
// stdout:      2          2        2      0      2      1     26      0
// stdout:
// stdout: System calls (count_syscalls, errinfo, syscall_latency): 26
// stdout: CALLS  FAILED    TIME  SYSCALL
// stdout:    10       0   100us  getpid
// stdout:     8       0  50.0us  close
// stdout:
// stdout: CALLS  SHARE  NAME
// stdout:    24  92.3%  app
// stdout:     2   7.7%  <unknown>
// stdout:
// stdout: Not in this trace: switches, samples, disk I/O, slices.
// stdout:
// stdout:     TIME  NAME  TID  CALL   EVENT       TOOK  ON CPU  OFF CPU  WAITS
// stdout: 0.024000  app   100  futex  slept     8.00ms       -        -      -
// stdout:     vmlinux`__schedule
// stdout:     vmlinux`futex_wait
// stdout:     vmlinux`do_syscall_64
// stdout: 0.025000  app   100  futex  returned  11.0ms  3.00ms   8.00ms      1
// stdout:     TIME  NAME  TID  CALL   EVENT       TOOK  ON CPU  OFF CPU  WAITS
// stdout: 0.024000  app   100  futex  slept     8.00ms       -        -      -
// stdout:     vmlinux`__schedule
// stdout:     vmlinux`futex_wait
// stdout:     vmlinux`do_syscall_64
// stdout: 0.025000  app   100  futex  returned  11.0ms  3.00ms   8.00ms      1
// stdout: CALL   COUNT   TOTAL  ON CPU  OFF CPU  WAITS  LONGEST
// stdout: futex      2  22.0ms  6.00ms   16.0ms      2   11.0ms
// stdout: Not recorded: user stacks.
// stdout:
// stdout:   off the CPU                                       $
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:
// stdout:   on the CPU                                        $
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:
// stdout:
// stdout: CALL    COUNT   TOTAL  ON CPU  OFF CPU  WAITS  LONGEST
// stdout: futex       1  11.0ms  3.00ms   8.00ms      1   11.0ms
// stdout: write       2  8.00ms  8.00ms      0ns      0   7.00ms
// stdout: getpid     10   100us   100us      0ns      0   10.0us
// stdout: close       5  50.0us  50.0us      0ns      0   10.0us
// stdout: dup         4  40.0us  40.0us      0ns      0   10.0us
// stdout: execve      1  10.0us  10.0us      0ns      0   10.0us
// stdout: Calls that did not return, and are not in the table: 1
// stdout: Calls that count as time on the CPU, since their trace has no switches: 20
// stdout: Not recorded: user stacks.
// stdout:
// stdout:   on the CPU                                        $
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:
// stdout:   off the CPU                                       $
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:
// stdout:
// stderr: dtq: warning: ../reports/two_cpus.ftrace is among the inputs more than once, and counts each time (1 repeat in all)
