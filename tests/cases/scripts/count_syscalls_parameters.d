// Of make's two forks in the first half second and one in the second, as calls per second.
// run: dtq -s count_syscalls -r build.strace interval=500ms name=make call='f*'
// run: dtq -s count_syscalls -r build.strace 1m 1
// stdout: From 0.000000 s to 0.500000 s:
// stdout: PID  NAME  SYSCALL  CALLS/S  CALLS      TIME
// stdout: 100  make  fork           4      2  0.500000
// stdout:
// stdout: From 0.500000 s to 1.000000 s:
// stdout: PID  NAME  SYSCALL  CALLS/S  CALLS      TIME
// stdout: 100  make  fork           2      1  1.000000
// stdout:
// stdout: From 0 s to 1.000000 s:
// stdout: PID  NAME  SYSCALL  CALLS/S  CALLS      TIME
// stdout: 101  cc    write          3      3  1.000000
// stdout:
