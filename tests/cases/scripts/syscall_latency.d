// The times are those between < and > in the log. The three writes take 10, 40 and 200 us.
// run: dtq -s syscall_latency -r build.strace top=3
// run: dtq -s syscall_latency -r build.strace call=write
// run: sed 's/ <.*>$//' build.strace | dtq -s syscall_latency -r -
// stdout: SYSCALL          CALLS   TOTAL  SHARE   MEAN  MEDIAN     P99     MAX
// stdout: execve               4  3.01ms  71.3%  753us  1.00ms  1.00ms  1.00ms
// stdout: fork                 4   400us   9.5%  100us   100us   100us   100us
// stdout: copy_file_range      1   300us   7.1%  300us   300us   300us   300us
// stdout: Rows left out: 9. Use top=0 for all.
// stdout:
// stdout: SYSCALL  CALLS  TOTAL   SHARE    MEAN  MEDIAN    P99    MAX
// stdout: write        3  250us  100.0%  83.3us  40.0us  200us  200us
// stdout:
// stdout: write, in nanoseconds:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:             4096 |                                         0        $
// stdout:             8192 |@@@@@@@@@@@@@                            1        $
// stdout:            16384 |                                         0        $
// stdout:            32768 |@@@@@@@@@@@@@                            1        $
// stdout:            65536 |                                         0        $
// stdout:           131072 |@@@@@@@@@@@@@                            1        $
// stdout:           262144 |                                         0        $
// stdout:
// stdout: Calls that seem to take no time, and are left out: 26. strace needs -T.
// stdout:
// stderr: dtq: standard input: line 1: the log does not say how long calls took, so most return at the time of their entry; record with `strace -T`
