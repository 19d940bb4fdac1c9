// One log has 25 calls that return, of which 7 fail, and the other 3, of which 2 fail. Their chdir
// takes 10 us in each.
// run: dtq -s errinfo --each build.strace long_name.strace top=1
// run: dtq -s syscall_latency --each build.strace long_name.strace call=chdir | head -n 2
// stdout: FAILED  CALLS  SHARE
// stdout:      9     29  31.0%
// stdout:
// stdout: COUNT  NAME  SYSCALL  ERROR   MEANING
// stdout:     2  as    openat   ENOENT  No such file or directory
// stdout: Rows left out: 7. Use top=0 for all.
// stdout:
// stdout: SYSCALL  CALLS   TOTAL   SHARE    MEAN  MEDIAN     P99     MAX
// stdout: chdir        2  20.0us  100.0%  10.0us  10.0us  10.0us  10.0us
