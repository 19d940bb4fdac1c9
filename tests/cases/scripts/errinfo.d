// The log has 25 calls that return, of which 7 fail.
// run: dtq -s errinfo -r build.strace
// run: dtq -s errinfo -r build.strace call='open*' top=1
// stdout: FAILED  CALLS  SHARE
// stdout:      7     26  26.9%
// stdout:
// stdout: COUNT  NAME  SYSCALL  ERROR   MEANING
// stdout:     2  as    openat   ENOENT  No such file or directory
// stdout:     1  make  openat   ENOENT  No such file or directory
// stdout:     1  make  kill     ESRCH   No such process
// stdout:     1  make  execve   ENOENT  No such file or directory
// stdout:     1  cc    write    EBADF   Bad file descriptor
// stdout:     1  cc    openat2  EACCES  Permission denied
// stdout:
// stdout: FAILED  CALLS  SHARE
// stdout:      4      7  57.1%
// stdout:
// stdout: COUNT  NAME  SYSCALL  ERROR   MEANING
// stdout:     2  as    openat   ENOENT  No such file or directory
// stdout: Rows left out: 2. Use top=0 for all.
// stdout:
