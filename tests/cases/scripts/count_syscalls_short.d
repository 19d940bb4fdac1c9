// count_syscalls prints rates for a trace shorter than its interval: here 7 ms.
// run: dtq -s count_syscalls -r ../probes/files.strace
// stdout: From 0 s to 0.007000 s:
// stdout: PID  NAME       SYSCALL     CALLS/S  CALLS      TIME
// stdout: 200  cat        openat          286      2  0.007000
// stdout: 200  cat        write           143      1  0.007000
// stdout: 200  cat        read            143      1  0.007000
// stdout: 200  cat        exit_group      143      1  0.007000
// stdout: 200  cat        close           143      1  0.007000
// stdout: 200  <unknown>  execve          143      1  0.007000
// stdout:
