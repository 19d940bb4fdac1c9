// A descriptor that is handed out while it seems open shows that closes are missing.
// run: grep -v close race.strace | dtq -q -r - -n 'syscall::openat:return { trace(fds[arg0].fi_pathname); }'
// stdout: /first/second
// stderr: dtq: the trace does not show every close, so fds[] may name a file that a descriptor no longer refers to
