// count_syscalls prints rates for each 5 seconds that had calls, and for the rest at the end.
// run: dtq -s count_syscalls -r long.strace
// stdout: From 0 s to 5.000000 s:
// stdout: PID  NAME       SYSCALL  CALLS/S  CALLS      TIME
// stdout:  10  app        getpid         2     10  5.000000
// stdout:  10  <unknown>  execve         0      1  5.000000
// stdout:
// stdout: From 5 s to 10.000000 s:
// stdout: PID  NAME  SYSCALL  CALLS/S  CALLS       TIME
// stdout:  10  app   close          1      5  10.000000
// stdout:
// stdout: From 15 s to 17.000000 s:
// stdout: PID  NAME  SYSCALL  CALLS/S  CALLS       TIME
// stdout:  10  app   dup            2      4  17.000000
// stdout:
