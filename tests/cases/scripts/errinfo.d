// The log has 25 calls that return, of which 7 fail.
// run: dtq -s errinfo -r build.strace
// run: dtq -s errinfo -r build.strace call='open*' top=1
// stdout: 7 of 26 calls failed.
// stdout:
// stdout:     COUNT  NAME             SYSCALL              ERROR          MEANING
// stdout:         2  as               openat               ENOENT         No such file or directory
// stdout:         1  make             openat               ENOENT         No such file or directory
// stdout:         1  make             kill                 ESRCH          No such process
// stdout:         1  make             execve               ENOENT         No such file or directory
// stdout:         1  cc               write                EBADF          Bad file descriptor
// stdout:         1  cc               openat2              EACCES         Permission denied
// stdout:
// stdout: 4 of 7 calls failed.
// stdout:
// stdout:     COUNT  NAME             SYSCALL              ERROR          MEANING
// stdout:         2  as               openat               ENOENT         No such file or directory
// stdout: Rows left out: 2. Use top=0 for all.
// stdout:
