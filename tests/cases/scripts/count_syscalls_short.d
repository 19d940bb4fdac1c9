// count_syscalls prints rates for a trace shorter than its interval: here 7 ms.
// run: dtq -s count_syscalls -r ../probes/files.strace
// stdout: From 0 s to 0.007000 s:
// stdout:      PID  NAME             SYSCALL                     CALLS/S      CALLS
// stdout:      200  cat              openat                          285          2
// stdout:      200  cat              write                           142          1
// stdout:      200  cat              read                            142          1
// stdout:      200  cat              exit_group                      142          1
// stdout:      200  cat              close                           142          1
// stdout:      200  <unknown>        execve                          142          1
// stdout:
