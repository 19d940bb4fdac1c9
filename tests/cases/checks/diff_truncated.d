// A key that trunc() drops has not gone away.
syscall:::entry { @[probefunc] = count(); }
END { trunc(@, 1); }
// run: dtq diff -s diff_truncated.d old.strace new.strace
// stdout: @: count
// stdout:          OLD          NEW       CHANGE             KEYS
// stdout:            2            5           +3    +150.0%  "write"
// stderr: dtq: warning: @ is compared as trunc() leaves it, so a key may appear or go away only because its rank has changed
