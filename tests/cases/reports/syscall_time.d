// futex runs from 14 to 16, sleeps until 24 and returns at 25.
// run: dtq -s syscall_time -r two_cpus.ftrace call=futex threshold=7ms
// run: dtq -s syscall_time -r two_cpus.ftrace threshold=11ms | grep -v '|'
// run: dtq -s syscall_time -r two_cpus.ftrace call=nonesuch 2>&1 | grep -o 'error.*'
// stdout:     TIME  NAME  TID  CALL   EVENT       TOOK  ON CPU  OFF CPU  WAITS
// stdout: 0.024000  app   100  futex  slept     8.00ms       -        -      -
// stdout:     vmlinux`__schedule
// stdout:     vmlinux`futex_wait
// stdout:     vmlinux`do_syscall_64
// stdout: 0.025000  app   100  futex  returned  11.0ms  3.00ms   8.00ms      1
// stdout:
// stdout: CALL   COUNT   TOTAL  ON CPU  OFF CPU  WAITS  LONGEST
// stdout: futex      1  11.0ms  3.00ms   8.00ms      1   11.0ms
// stdout: Not recorded: user stacks.
// stdout:
// stdout:   off the CPU                                       $
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:          2097152 |                                         0        $
// stdout:          4194304 |@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@ 1        $
// stdout:          8388608 |                                         0        $
// stdout:
// stdout:   on the CPU                                        $
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:           262144 |                                         0        $
// stdout:           524288 |@@@@@@@@@@@@@@@@@@@@                     1        $
// stdout:          1048576 |@@@@@@@@@@@@@@@@@@@@                     1        $
// stdout:          2097152 |                                         0        $
// stdout:
// stdout:
// stdout: CALL   COUNT   TOTAL  ON CPU  OFF CPU  WAITS  LONGEST
// stdout: futex      1  11.0ms  3.00ms   8.00ms      1   11.0ms
// stdout: write      2  8.00ms  8.00ms      0ns      0   7.00ms
// stdout: Calls that did not return, and are not in the table: 1
// stdout: Not recorded: user stacks.
// stdout:
// stdout:   on the CPU                                        $
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:
// stdout:   off the CPU                                       $
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:
// stdout:
// stdout: error: `syscall::nonesuch:entry` matches no probe in this ftrace text
