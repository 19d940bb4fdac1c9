// count_syscalls prints plain counts for a log without timestamps.
// run: dtq -s count_syscalls -r untimed.strace
// stdout: PID  NAME       SYSCALL  CALLS
// stdout:  10  app        close        3
// stdout:  10  app        dup          2
// stdout:  10  <unknown>  execve       1
// stdout:
